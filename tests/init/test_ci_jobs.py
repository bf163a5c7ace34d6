import json

import pytest
from ruamel.yaml import YAML

from support.project import ROOT, Project

WORKFLOW = ".github/workflows/anchorgate.yml"
COMMIT = "0123abcd" * 5


def load_yaml(text):
    return YAML(typ="base", pure=True).load(text)


def run_init(repo, install_record, *flags):
    """Run `init` as an installation whose `direct_url.json` is `install_record`."""
    site = Project(repo.path.parent / "site")
    site.write({"anchorgate-1.dist-info/METADATA": "Name: anchorgate\nVersion: 1\n"})
    site.write({"anchorgate-1.dist-info/direct_url.json": json.dumps(install_record)})
    result = repo.run("init", "--ci", *flags, env={"PYTHONPATH": str(site.path)})
    assert result.exit_code == 0, result
    return result.stdout


@pytest.mark.parametrize(
    ("url", "expected_url", "is_local"),
    [
        ("https://user:token@example.com/a/anchorgate", "https://example.com/a/anchorgate", False),
        ("ssh://git@example.com:2222/a/anchorgate.git", "https://example.com/a/anchorgate.git", False),
        ("file:///srv/my copy/anchorgate.git", "file:///srv/my%20copy/anchorgate.git", True),
        ("http://localhost:3000/anchorgate", "http://localhost:3000/anchorgate", True),
    ],
)
def test_job_installs_the_same_commit_and_flags_a_local_url(repo, url, expected_url, is_local):
    stdout = run_init(repo, {"url": url, "vcs_info": {"commit_id": COMMIT}}, "--pre-commit")
    _, install_step, _ = load_yaml(repo.read(WORKFLOW))["jobs"]["anchorgate"]["steps"]
    assert install_step == {"run": f"pipx install git+{expected_url}@{COMMIT}"}
    assert ["CI cannot reach" in text for text in (stdout, repo.read(WORKFLOW))] == [is_local, is_local]
    assert "token" not in stdout + repo.read(".pre-commit-config.yaml")


@pytest.mark.parametrize("is_pushed", [True, False])
def test_clone_resolves_to_a_remote_that_has_its_commit(repo, tmp_path, is_pushed):
    clone = Project(tmp_path / "clone").init()
    first_commit, last_commit = clone.commit(), clone.commit({"a": ""})
    clone.run_git("remote", "add", "origin", "git@example.com:a/anchorgate.git")
    clone.run_git("update-ref", "refs/remotes/origin/main", last_commit if is_pushed else first_commit)
    stdout = run_init(repo, {"url": clone.path.as_uri(), "dir_info": {}})
    expected_url = "https://example.com/a/anchorgate.git" if is_pushed else clone.path.as_uri()
    assert f"git+{expected_url}@{last_commit}" in repo.read(WORKFLOW)
    assert ("CI cannot reach" in stdout) != is_pushed


def test_wheel_installation_gets_a_placeholder_and_a_local_hook(repo):
    stdout = run_init(repo, {"url": "file:///srv/anchorgate-1-py3-none-any.whl", "archive_info": {}}, "--pre-commit")
    assert all("Replace HOST, OWNER and COMMIT" in text for text in (stdout, repo.read(WORKFLOW)))
    assert load_yaml(repo.read(".pre-commit-config.yaml"))["repos"][0]["repo"] == "local"


@pytest.mark.parametrize(("name", "example"), [("anchorgate", "anchorgate"), ("anchorgate-reviews", "reviews")])
def test_workflow_has_the_triggers_and_checkout_of_the_example(repo, name, example):
    repo.run("init", "--ci", "--reviews")
    workflow = load_yaml(repo.read(f".github/workflows/{name}.yml"))
    expected = load_yaml((ROOT / f"examples/github/{example}.yml").read_text())
    expected["on"].pop("push", None)
    [expected_job] = expected["jobs"].values()
    assert (workflow["on"], workflow["jobs"][name]["steps"][0]) == (expected["on"], expected_job["steps"][0])


@pytest.mark.parametrize(
    ("step", "is_written"),
    [("run: uvx anchorgate ci --comment", False), ("uses: a/anchorgate@v1", False), ("run: x # anchorgate ci", True)],
)
def test_existing_job_is_not_duplicated(repo, step, is_written):
    repo.write({".github/workflows/lint.yaml": f"jobs:\n  a:\n    steps:\n      - {step}\n"}).run("init", "--ci")
    assert (repo.path / WORKFLOW).exists() == is_written


@pytest.mark.parametrize("path", [WORKFLOW, ".gitlab-ci.yml"])
def test_unrelated_job_of_the_same_name_is_unchanged(repo, path):
    result = repo.write({path: "anchorgate: {}\n"}).run("init", "--ci")
    assert (result.exit_code, repo.read(path)) == (2, "anchorgate: {}\n")


@pytest.mark.parametrize(
    ("pipeline", "stage"),
    [
        ("# Build.\r\nbuild:\r\n  script: !reference [.setup, script]", "test"),
        ("stages: [.pre, 'lint: all', deploy]\n", "lint: all"),
        ("stages: [build, test]\n", "test"),
    ],
)
def test_gitlab_job_is_appended_in_an_existing_stage(repo, pipeline, stage):
    repo.write({".gitlab-ci.yml": pipeline.encode(), ".github/FUNDING.yml": ""}).run("init", "--ci")
    assert repo.read(".gitlab-ci.yml").startswith(pipeline)
    job = load_yaml(repo.read(".gitlab-ci.yml"))["anchorgate"]
    assert (job["stage"], job["variables"], job["script"][-1]) == (stage, {"GIT_DEPTH": "0"}, "anchorgate ci")


@pytest.mark.parametrize(
    ("files", "remote_url", "is_gitlab"),
    [
        ({}, "git@gitlab.example.com:a/b.git", True),
        ({}, "https://github.com/a/gitlab-tools", False),
        ({".gitlab/CODEOWNERS": ""}, "https://example.com/a/b", True),
        ({".gitlab-ci.yml": "", ".github/workflows/a.yml": ""}, "https://example.com/a/b", False),
    ],
)
def test_init_and_the_body_gate_detect_the_same_host(repo, files, remote_url, is_gitlab):
    repo.write(files).run_git("remote", "add", "origin", remote_url)
    repo.run("init", "--ci")
    assert (repo.path / WORKFLOW).exists() != is_gitlab
    result = repo.run_json("pr-body", stdin="## Summary\nRetries. Implements #7\n## Testing\n14 tests pass.\n")
    assert bool(result.json["bodies"][0]["closes"]) == is_gitlab


def test_job_of_a_nested_project_runs_in_its_directory(repo):
    repo.write({"my api/anchorgate.toml": "[pr]\n"}).run("init", "--ci", cwd="my api")
    step = load_yaml(repo.read(WORKFLOW))["jobs"]["anchorgate"]["steps"][-1]
    assert step["run"] == "cd './my api' && anchorgate ci"
