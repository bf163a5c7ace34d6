"""Specs and bound files that are not in the index or not on disk: submodules, ignored files, sparse and blobless."""

import pytest

from support.ci import TICKET_COMMENT, Change
from support.project import Project

SPEC = """
    openapi: 3.1.0
    info: {title: Orders, version: "1"}
    components:
      schemas:
        Status: {enum: [open, paid], x-lockstep: ../shared/status.py#STATUSES}
        Order: {$ref: ../shared/order.yaml}
"""
SHARED_FILES = {"status.py": 'STATUSES = ["open", "paid"]\n', "order.yaml": "type: object\n"}
FILES = {"api/orders.yaml": SPEC} | {f"shared/{name}": content for name, content in SHARED_FILES.items()}
DRIFTED_SOURCE = 'STATUSES = ["open"]\n'
COMMANDS = (("preflight",), ("preflight", "--staged"))


def get_rules(result):
    assert not result.stderr, result
    return [rule for rule, _, _ in result.findings]


def count_packs(clone):
    return len(list(clone.path.glob(".git/objects/pack/*.pack")))


@pytest.fixture
def submodule(repo, tmp_path):
    origin = Project(tmp_path / "shared").init()
    origin.commit(SHARED_FILES)
    repo.run_git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.path, "shared")
    repo.commit({"api/orders.yaml": SPEC})
    repo.run_git("switch", "-qc", "work")
    return Project(repo.path / "shared")


def test_submodule_is_read_at_the_recorded_commit(repo, submodule):
    submodule.commit({"status.py": DRIFTED_SOURCE, "order.yaml": "type: objekt\n"})
    hook_env = {"GIT_INDEX_FILE": str(repo.path / ".git/index"), "GIT_DIR": str(repo.path / ".git")}
    assert get_rules(repo.run_json("preflight", "--staged", env=hook_env)) == []
    repo.run_git("add", "-A")
    for command in COMMANDS:
        assert get_rules(repo.run_json(*command)) == ["enum-drift", "invalid-value"]
    assert get_rules(repo.run_json("openapi", "--hook")) == ["invalid-value"]


def test_submodule_that_is_not_checked_out_is_named(repo, submodule):
    repo.run_git("submodule", "deinit", "-q", "shared")
    for command in COMMANDS:
        result = repo.run(*command)
        assert (result.exit_code, "git submodule update --init" in result.stderr) == (2, True), result


def test_ignored_files_are_read_from_disk(repo):
    repo.commit(FILES | {".gitignore": "shared/\n"})
    repo.write({"api/orders.yaml": f"{SPEC}\n"}).run_git("add", "-A")
    assert get_rules(repo.run_json("preflight", "--staged")) == []
    assert get_rules(repo.write({"shared/status.py": DRIFTED_SOURCE}).run_json("preflight", "--staged")) == [
        "enum-drift"
    ]


def test_untracked_file_is_not_part_of_the_index(repo):
    repo.write(FILES).run_git("add", "api", "shared/order.yaml")
    assert get_rules(repo.run_json("preflight", "--staged")) == ["stale-binding"]


@pytest.mark.parametrize("command", [("preflight",), ("preflight", "--all"), ("lockstep",)])
def test_sparse_checkout_reads_omitted_files_from_the_index(repo, command):
    repo.commit(FILES)
    repo.run_git("sparse-checkout", "set", "api")
    assert get_rules(repo.run_json(*command)) == []
    repo.run_git("sparse-checkout", "set", "shared")
    assert get_rules(repo.write({"shared/status.py": DRIFTED_SOURCE}).run_json(*command)) == ["enum-drift"]


@pytest.mark.parametrize("options", [(), ("--sparse",)])
def test_blobless_clone_fetches_once(repo, tmp_path, options):
    sources = {f"src/{index}.py": f"# Works around #482{index}.\nvalue = {index}\n" for index in range(5)}
    repo.commit(FILES | sources)
    repo.run_git("switch", "-qc", "work")
    repo.run_git("rm", "-q", "src/0.py")
    edited_sources = {name.replace("0", "moved"): f"{content}limit = 1\n" for name, content in sources.items()}
    repo.commit(edited_sources | {"shared/status.py": DRIFTED_SOURCE})
    repo.run_git("config", "uploadpack.allowFilter", "true")
    clone = Project(tmp_path / "clone")
    clone.run_git("clone", "-q", "--filter=blob:none", *options, repo.path.as_uri(), ".")
    clone.run_git("symbolic-ref", "--delete", "refs/remotes/origin/HEAD")
    pack_count = count_packs(clone)
    assert get_rules(clone.run_json("preflight")) == ["enum-drift"]
    assert count_packs(clone) == pack_count + 1


def test_ci_in_a_blobless_clone_fetches_once(repo):
    base_files = {"anchorgate.toml": "", "a.py": TICKET_COMMENT}
    change = Change(repo, base_files, {name: f"{content}# Edited.\n" for name, content in base_files.items()})
    repo.run_git("config", "uploadpack.allowFilter", "true")
    change.use_clone("--filter=blob:none")
    pack_count = count_packs(change.clone)
    assert change.run_pr_event().exit_code == 0
    assert count_packs(change.clone) == pack_count + 1
