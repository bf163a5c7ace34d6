import os
import shutil
import tomllib

import pytest

from anchorgate.init.agent_settings import AGENTS

TEMPLATE = """\
# Pull request template

## 📝 1. Summary (required)
Say what changes.
<!-- Remove this line if it is a revert. -->

## Kind
- [ ] Fix
- [ ] Feature

Risk: low / medium / high

## Testing
### By machine
<!-- Commands and results. -->
### By hand (if any)

## Breaking change
<!-- Remove this section if nothing breaks. -->

## Screenshots
**Before**

**After**

## Pipeline (only tick these if you need to)
- [ ] Skip the style check

## Did a tool write this?
- [ ] Yes

## A nice picture (not mandatory)

## Docs
- [ ] Written, if this is a feature

## Licence
By submitting this, you agree to the project's terms.

## Release
Changelog: <!-- One line. -->
"""
COMPLETED_BODY = """\
## Summary
Retries uploads.
## Kind
- [x] Fix

Risk: low
### By machine
14 tests pass.

Changelog: Uploads are retried.
"""
SPEC = "openapi: 3.1.0\ninfo: {title: Shop, version: '1'}\npaths: {}\n"
NEUTRAL_BODY = "## Summary\nRetries uploads.\n## Testing\n14 tests pass.\n"
ALL_FLAGS = ("--pre-commit", "--ci", "--bindings")


def build_enum_files(drift_count):
    """Return a project with one enum that equals its source, and `drift_count` whose source has one more value."""
    spec = f"{SPEC}components:\n  schemas:\n    Status:\n      enum: [open, paid, shipped]\n"
    files = {"status.py": 'STATUSES = ["open", "paid", "shipped"]\n'}
    for name in ["Color", "Size", "Shape", "Metal", "Fruit", "Planet", "River", "Tree"][:drift_count]:
        values = [f"{name.lower()}_{suffix}" for suffix in "abcd"]
        spec += f"    {name}:\n      enum: {values[:3]}\n"
        members = "".join(f'    {value.upper()} = "{value}"\n' for value in values)
        files[f"{name.lower()}.py"] = f"class {name}(str, Enum):\n{members}"
    return files | {"openapi.yaml": spec}


def read_config(project):
    return tomllib.loads(project.read("anchorgate.toml"))


def test_infers_only_anchors_that_template_requires(repo):
    assert repo.write({".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE}).run("init").exit_code == 0
    assert read_config(repo) == {
        "pr": {
            "template": ".github/PULL_REQUEST_TEMPLATE.md",
            "visible": [
                {"heading": "Summary", "lead": True},
                {"heading": "Kind", "checklist": "any"},
                {"label": "Risk", "one-of": ["low", "medium", "high"]},
                {"heading": "By machine"},
                {"label": "Changelog"},
            ],
            "resolves": "optional",
        }
    }
    assert repo.run("pr-body", stdin=COMPLETED_BODY).exit_code == 0
    assert repo.run("pr-body", stdin=TEMPLATE).exit_code == 1


@pytest.mark.parametrize(
    "path",
    [
        "pull_request_template.md",
        "docs/Pull_Request_Template.txt",
        ".github/PULL_REQUEST_TEMPLATE",
        ".github/PULL_REQUEST_TEMPLATE/only.md",
        ".gitlab/merge_request_templates/default.md",
    ],
)
def test_finds_template_in_github_and_gitlab_locations(repo, path):
    repo.write({path: '\ufeff**Why "now"?**\r\n\r\n'.encode()}).run("init", cwd=".")
    assert read_config(repo)["pr"]["template"] == path
    assert repo.run("pr-body", stdin='**Why "now"?** It is broken.').exit_code == 0


def test_multiple_templates_become_variants(repo):
    templates = {
        "bug.md": "## Summary\n## Root cause\n",
        "copy.md": "## Summary\n",
        "feature.md": "## Summary\n## Design\n",
        "small.md": "## Summary\n",
    }
    result = repo.write({f".github/PULL_REQUEST_TEMPLATE/{name}": text for name, text in templates.items()}).run("init")
    assert [variant["when"] for variant in read_config(repo)["pr"]["variants"]] == ["Root cause", "Design"]
    assert "Skipped .github/PULL_REQUEST_TEMPLATE/small.md" in result.stdout
    assert repo.run("pr-body", stdin="## Summary\nRetries.").exit_code == 0
    assert repo.run("pr-body", stdin="## Summary\nRetries.\n## Design\n").exit_code == 1


def test_template_without_sections_requires_any_authored_text(repo):
    repo.write({"pull_request_template.md": "Thanks for helping.\n"}).run("init")
    assert [repo.run("pr-body", stdin=body).exit_code for body in ("", "Thanks for helping.", "Retries.")] == [1, 1, 0]


def test_without_template_writes_neutral_template_and_no_review_table(repo):
    repo.write({"anchorgate.toml": ""}).run("init")
    assert list(read_config(repo)) == ["pr"]
    assert read_config(repo)["pr"]["visible"] == [{"heading": "Summary", "lead": True}, {"heading": "Testing"}]
    assert repo.run("pr-body", ".github/pull_request_template.md").exit_code == 1
    assert repo.run("pr-body", stdin=NEUTRAL_BODY).exit_code == 0


def test_review_table_is_written_for_flag_or_review_template(repo):
    repo.write({".gitlab-ci.yml": ""}).run("init", "--reviews")
    assert read_config(repo)["pr"]["template"] == ".gitlab/merge_request_templates/Default.md"
    assert repo.run("review-body", stdin=NEUTRAL_BODY).exit_code == 0
    (repo.path / "anchorgate.toml").unlink()
    repo.write({".gitlab/review_template.md": "## Verdict\n\n- [FIT]: 0-10\n"}).run("init")
    assert read_config(repo)["review"]["visible"] == [{"label": "[FIT]", "range": [0, 10]}]


def test_finds_specs_by_name_and_by_content(repo):
    repo.write({"openapi.yaml": SPEC, "api/shop.yml": SPEC, "tests/bad.yml": SPEC, "tool.yml": "a:\n  openapi: 3.1.0"})
    repo.run("init")
    assert '# files = ["api/shop.yml", "openapi.yaml"]' in repo.read("anchorgate.toml")


def test_without_flags_reports_drift_and_next_step(repo):
    repo.commit(build_enum_files(1))
    assert repo.run("init").stdout.splitlines() == [
        "Found 1 spec: openapi.yaml.",
        "Found 2 unbound enums: 1 equal to the source code, 1 drifted, 0 with no identified source. "
        "`anchorgate lockstep --suggest` lists them.",
        '  Drift in Color: only the source has "color_d" (openapi.yaml:9:7, color.py:1:7)',
        "",
        "Wrote .github/pull_request_template.md, because no template was found.",
        "Wrote anchorgate.toml from .github/pull_request_template.md.",
        '  A PR body now needs "Summary" and "Testing". Delete optional anchors from the config.',
        "",
        "Next: run `anchorgate init --pre-commit --ci --bindings` to add the hook, the CI job and the bindings.",
    ]
    assert "lockstep" not in read_config(repo)
    assert repo.run_git("ls-files", "--others").split() == [".github/pull_request_template.md", "anchorgate.toml"]


@pytest.mark.parametrize("first_flags", [(), ALL_FLAGS])
@pytest.mark.parametrize("host_files", [{}, {".gitlab-ci.yml": "build:\n  script: make\n"}])
def test_all_flags_are_idempotent(repo, first_flags, host_files):
    repo.commit(build_enum_files(1) | host_files)
    assert [repo.run("init", *flags).exit_code for flags in (first_flags, ALL_FLAGS)] == [0, 0]
    assert [binding["symbol"] for binding in read_config(repo)["lockstep"]] == ["STATUSES"]
    assert repo.call("pre-commit", "validate-config", ".pre-commit-config.yaml").exit_code == 0
    assert repo.run("preflight").exit_code == 0
    repo.commit()
    result = repo.run("init", *ALL_FLAGS)
    assert (result.exit_code, repo.run_git("status", "--porcelain")) == (0, "")
    assert result.stdout.count("already runs anchorgate") == 2


def test_output_has_at_most_25_lines(repo):
    templates = {f".github/PULL_REQUEST_TEMPLATE/{index}.md": "## Summary\n" for index in range(30)}
    specs = {f"service{index}/openapi.yaml": "openapi: [\n" for index in range(30)}
    workflow = "jobs:\n  lint:\n    steps:\n      - run: pre-commit run -a\n"
    repo.write(build_enum_files(8) | templates | specs | {".github/workflows/lint.yml": workflow})
    agent_flags = [f"--agent={name}" for name in AGENTS]
    git_only_env = {"PATH": os.path.dirname(shutil.which("git"))}
    result = repo.run("init", *ALL_FLAGS, "--reviews", *agent_flags, *agent_flags, env=git_only_env)
    lines = result.stdout.splitlines()
    assert (result.exit_code, lines[2][:10], lines[-1][:5]) == (0, "  Drift in", "Next:")
    assert len(lines) <= 25


def test_failed_step_does_not_stop_later_steps(repo):
    result = repo.write({".pre-commit-config.yaml": "repos:\n  - a: [\n"}).run("init", *ALL_FLAGS)
    assert result.exit_code == 2
    assert ".pre-commit-config.yaml: line 3: invalid YAML" in result.stderr
    assert ("Wrote the CI job" in result.stdout, "Next:" in result.stdout) == (True, False)


@pytest.mark.parametrize("files", [{"anchorgate.toml": "# Mine.\n"}, {"pyproject.toml": "[tool.anchorgate]\n"}])
def test_existing_config_is_not_overwritten(repo, files):
    repo.commit(files)
    result = repo.run("init")
    assert (result.exit_code, repo.run_git("status", "--porcelain")) == (0, "")
    assert "was not changed" in result.stdout


def test_prints_required_anchors_and_hook_notes(repo):
    git_only_env = {"PATH": os.path.dirname(shutil.which("git"))}
    repo.write({"pull_request_template.md": "## Why\n## How\n"})
    stdout = repo.run("init", "--agent", "codex", env=git_only_env).stdout
    assert 'A PR body now needs "Why" and "How".' in stdout
    assert ("checks no review body" in stdout, "checks no PR body" in stdout) == (True, False)
    assert ("is not on PATH" in stdout) == (shutil.which("anchorgate", path=git_only_env["PATH"]) is None)


def test_agent_option_installs_hook(repo):
    assert repo.run("init", "--agent", "claude", "--agent", "cursor").exit_code == 0
    assert all("anchorgate agent-hook" in repo.read(path) for path in (".claude/settings.json", ".cursor/hooks.json"))
