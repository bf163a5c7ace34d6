"""A pull request cannot change the policy that applies to its body."""

import pytest

from support.bodies import GOOD_PR
from support.ci import HIDDEN_ANCHOR, TEMPLATE_FILES, VALID_TEMPLATE_BODY, Change, get_notes, get_rule_ids
from support.pull_requests import build_review

VISIBLE_ONLY_BODY = "## Plan\n\nRetry twice.\n"
CONFIG = TEMPLATE_FILES["anchorgate.toml"]


@pytest.mark.parametrize(
    "config",
    [None, "", "[pr]\nenabled = false", '[pr]\nskip-authors = ["writer"]', CONFIG.replace("hidden =", "# hidden =")],
    ids=["deleted", "emptied", "disabled", "exempt", "anchor-removed"],
)
def test_weakened_policy_is_reported_and_not_applied(repo, config):
    change = Change(repo, TEMPLATE_FILES, {"anchorgate.toml": config})
    result = change.run_pr_event(VISIBLE_ONLY_BODY)
    assert (result.exit_code, get_rule_ids(result)) == (1, ["weakened-policy", "body-template"])
    assert HIDDEN_ANCHOR not in repr(result) + change.summary
    assert change.run_pr_event(VALID_TEMPLATE_BODY).exit_code == 0


def test_review_is_checked_against_base_policy(repo):
    assert (
        Change(repo, head={"anchorgate.toml": ""}).run_review_event(build_review("reader", body="Fine.")).exit_code == 1
    )


def test_placeholders_come_from_base_template(repo):
    change = Change(repo, TEMPLATE_FILES, {"template.md": f"## Plan\n\n## {HIDDEN_ANCHOR}\n"})
    assert change.run_pr_event(TEMPLATE_FILES["template.md"]).exit_code == 1


def test_stricter_policy_is_neither_applied_nor_reported(repo):
    stricter_config = CONFIG.replace('"Plan" }', '"Plan" }, { heading = "Risk" }')
    template = TEMPLATE_FILES["template.md"] + "\n## Risk\n"
    result = Change(repo, TEMPLATE_FILES, {"anchorgate.toml": stricter_config, "template.md": template}).run_pr_event(
        VALID_TEMPLATE_BODY
    )
    assert (result.exit_code, result.findings) == (0, [])


def test_branch_older_than_policy_uses_target_branch_policy(repo):
    change = Change(repo, {})
    change.base = change.advance_main(TEMPLATE_FILES)
    assert get_rule_ids(change.run_pr_event(VISIBLE_ONLY_BODY)) == ["body-template"]


@pytest.mark.parametrize("is_link", [False, True])
def test_new_config_file_does_not_shadow_base_config(repo, is_link):
    change = Change(repo, {"pyproject.toml": "[tool.anchorgate.pr]", "empty.txt": ""})
    path = repo.path / "anchorgate.toml"
    if is_link:
        path.symlink_to("empty.txt")
    else:
        path.touch()
    change.commit_files({})
    assert get_rule_ids(change.run_pr_event("")) == ["weakened-policy", "body-template"]


def test_config_option_is_read_from_base(repo):
    change = Change(repo, {"ci/gate.toml": "[pr]"}, {"ci/gate.toml": ""})
    assert "body-template" in get_rule_ids(change.run_pr_event("", "--config", "ci/gate.toml"))


def test_config_outside_repository_uses_base_templates(repo, tmp_path):
    (tmp_path / "gate.toml").write_text(CONFIG)
    change = Change(
        repo, {"template.md": TEMPLATE_FILES["template.md"]}, {"template.md": f"## Plan\n\n## {HIDDEN_ANCHOR}\n"}
    )
    assert change.run_pr_event(TEMPLATE_FILES["template.md"], "--config", tmp_path / "gate.toml").exit_code == 1
    assert change.run_pr_event(VALID_TEMPLATE_BODY, "--config", tmp_path / "gate.toml").exit_code == 0


@pytest.mark.parametrize(
    ("base", "expected_note"),
    [
        ({}, "has no config"),
        ({"anchorgate.toml": "[pr"}, "invalid"),
        ({"anchorgate.toml": f'[pr]\nhidden = ["{HIDDEN_ANCHOR}"]'}, "invalid"),
        ({"anchorgate.toml": CONFIG}, "invalid"),
        (TEMPLATE_FILES | {"template.md": "## Plan\n"}, "invalid"),
    ],
)
def test_missing_or_invalid_base_policy_falls_back_to_head_config(repo, base, expected_note):
    change = Change(repo, base, TEMPLATE_FILES)
    rejected, passed = change.run_pr_event(VISIBLE_ONLY_BODY), change.run_pr_event(VALID_TEMPLATE_BODY)
    assert (rejected.exit_code, passed.exit_code) == (1, 0)
    assert expected_note in get_notes(passed)
    assert "pull request's own config was used" in get_notes(passed)
    assert HIDDEN_ANCHOR not in repr(rejected)


@pytest.mark.parametrize(
    "invalid_files",
    [
        {"template.md": "## Plan\n"},
        {"template.md": None},
        {"anchorgate.toml": CONFIG.replace("[pr]", "[pr")},
        {"anchorgate.toml": f'[pr]\nhidden = ["{HIDDEN_ANCHOR}"]'},
        {"anchorgate.toml": f'[pr]\nhidden = [{{ heading = "Why", {HIDDEN_ANCHOR} = 1 }}]'},
        {"anchorgate.toml": CONFIG.replace("[pr]", "[review]").replace("template.md", "other.md"), "other.md": "Hi."},
    ],
)
def test_invalid_head_policy_exits_2_without_naming_hidden_anchor(repo, invalid_files):
    change = Change(repo, TEMPLATE_FILES, invalid_files)
    result = change.run_pr_event(VALID_TEMPLATE_BODY)
    assert (result.exit_code, result.json["bodies"][0]["ok"]) == (2, True)
    assert HIDDEN_ANCHOR not in repr(result) + change.summary
    assert change.run_push_event(change.base).exit_code == 2


def test_table_added_by_pull_request_is_not_applied(repo):
    change = Change(repo, {"anchorgate.toml": "[review]"}, {"anchorgate.toml": "[pr]\n[review]"})
    result = change.run_pr_event(GOOD_PR[:20])
    assert (result.exit_code, "no [pr] table" in get_notes(result)) == (0, True)
