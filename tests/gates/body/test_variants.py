import pytest

CONFIG = """
[pr]
template = "feature.md"
resolves = "optional"
visible = [{ heading = "Motivation" }]

[[pr.variants]]
when = "Bug fix"
template = "bug.md"
visible = [{ heading = "Root cause" }]
"""
FILES = {"anchorgate.toml": CONFIG, "feature.md": "## Motivation\n", "bug.md": "# Bug fix\n## Root cause\n"}


def test_only_rendered_heading_selects_variant(project):
    root_cause_section = "\n\n## Root cause\nAn off-by-one.\n"
    bodies = {
        "feature.txt": "## Motivation\nUsers asked, after a Bug fix.\n",
        "bug.txt": f"### 🐛 BUG FIX{root_cause_section}",
        "wrong.txt": "# Bug fix\n## Motivation\nUsers asked.\n",
        "prose.txt": f"Bug fix for uploads.{root_cause_section}",
        "code.txt": f"```\n# Bug fix\n```{root_cause_section}",
        "quote.txt": f"> # Bug fix{root_cause_section}",
    }
    results = project.write(FILES | bodies).run_json("pr-body", *bodies).json["bodies"]
    rejection_templates = [body["rejection"] and body["rejection"]["template"] for body in results]
    assert rejection_templates == [None, None, "bug.md", "feature.md", "feature.md", "feature.md"]
    assert "bug.md" in results[-1]["rejection"]["message"]


@pytest.mark.parametrize(
    ("changed_files", "expected_message"),
    [
        ({"bug.md": "## Root cause\n"}, 'heading "Bug fix" is not in bug.md'),
        ({"feature.md": "## Motivation\n## Bug fix\n"}, 'feature.md has the heading "Bug fix"'),
        ({"anchorgate.toml": CONFIG + 'hidden = [{ heading = "Bug fix" }]'}, "both a `when` heading and a hidden"),
    ],
)
def test_invalid_when_heading_is_config_error(project, changed_files, expected_message):
    result = project.write(FILES | changed_files).run("pr-body")
    assert result.exit_code == 2
    assert expected_message in result.stderr


@pytest.mark.parametrize(("bug_template", "exit_code"), [("## Rollback\n", 1), ("", 0)])
def test_variant_inherits_hidden_anchors_that_its_template_has(project, bug_template, exit_code):
    config = CONFIG.replace("\n\n[[", '\nhidden = [{ heading = "Rollback" }]\n\n[[')
    templates = {"feature.md": FILES["feature.md"] + "## Rollback\n", "bug.md": FILES["bug.md"] + bug_template}
    project.write({"anchorgate.toml": config, **templates})
    assert project.run("pr-body", stdin="# Bug fix\n## Root cause\nAn off-by-one.\n").exit_code == exit_code


def test_author_or_label_selects_variant(project):
    config = """
    [pr]
    resolves = "optional"
    visible = [{ heading = "Summary" }]

    [[pr.variants]]
    when-authors = ["agent-*"]
    when-labels = ["ai"]
    visible = [{ heading = "Summary" }, { heading = "Testing" }]
    """
    project.write({"anchorgate.toml": config})
    option_lists = [[], ["--author", "writer"], ["--author", "Agent-7"], ["--label", "ai"]]
    results = [project.run("pr-body", *options, stdin="## Summary\nRetries.") for options in option_lists]
    assert [result.exit_code for result in results] == [0, 0, 1, 1]
    assert "`anchorgate template pr --variant 1`" in results[-1].stdout
    assert "## Testing" in project.run("template", "pr", "--variant", "1").stdout
    assert project.run("template", "pr", "--variant", "2").exit_code == 2
