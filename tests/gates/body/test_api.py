import pytest

from anchorgate.api import CannotCheck, check_body
from support.bodies import GOOD_PR, GOOD_REVIEW


def test_result_matches_command_output(project):
    body = GOOD_REVIEW.replace("[IMPACT]", "[REACH]")
    [command_result] = project.run_json("review-body", stdin=body).json["bodies"]
    result = check_body("review", body, project=project.path)
    assert (result.ok, result.rejection._asdict(), result.values) == (
        False,
        command_result["rejection"],
        command_result["values"],
    )


def test_valid_body_returns_texts_and_closed_tickets(project):
    assert check_body("review", GOOD_REVIEW, project=project.path).texts == {"EFFORT_PROFILE": "small repair"}
    assert check_body("pr", "\ufeff" + GOOD_PR.replace("\n", "\r\n"), project=project.path).closes == ["#12"]


def test_project_config_is_applied(project):
    project.write({"anchorgate.toml": '[pr]\nskip-labels = ["trivial"]'})
    assert not check_body("pr", None, project=project.path).ok
    assert check_body("pr", None, project=project.path, labels=["trivial"])[:2] == (True, "exempt_label")


@pytest.mark.parametrize(
    ("kind", "options", "expected_message"),
    [("issue", {}, "kind is"), ("review", {"state": "fine"}, "state is"), ("pr", {"config": "gone"}, "no such file")],
)
def test_invalid_argument_raises_cannot_check(project, kind, options, expected_message):
    with pytest.raises(CannotCheck, match=expected_message):
        check_body(kind, "", project=project.path, **options)
