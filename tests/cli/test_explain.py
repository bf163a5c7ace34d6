from anchorgate.core.rules import load_all_rules


def test_the_list_and_the_page_have_every_rule(project):
    listed, page = project.run("explain").stdout, project.run("explain", "--markdown").stdout
    for rule in load_all_rules().values():
        assert f"  {rule.id} " in listed
        assert f"### {rule.id}\n\n{rule.summary}" in page
        assert rule.explanation in page


def test_one_rule(project):
    result = project.run("explain", "parse-error")
    assert result.exit_code == 0
    assert result.stdout.startswith("parse-error (always an error)\n\nA spec is not valid YAML or JSON.\n")


def test_an_unknown_rule_gets_a_suggestion(project):
    result = project.run("explain", "broken-refs")
    assert result.exit_code == 2
    assert 'did you mean "broken-ref"?' in result.stderr


def test_example_shows_unchanged_files_as_content_and_the_fix_as_a_diff(project):
    text = project.run("explain", "unreadable-values").stdout
    assert "Example for `anchorgate lockstep`." in text
    assert "`openapi.yaml`:\n    openapi: 3.1.0\n" in text
    assert text.endswith('`orders.py`:\n    - STATUSES = load_statuses()\n    + STATUSES = ["open", "paid"]\n')


def test_one_rule_in_markdown_is_its_section_of_the_page(project):
    section = project.run("explain", "--markdown", "breaking-change").stdout
    assert "`openapi.yaml` on the base branch\n\n```yaml\n" in section
    assert section in project.run("explain", "--markdown").stdout
