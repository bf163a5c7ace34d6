"""The file gates follow the pull request's config, and reviewers are told what it gave up."""

import pytest

from support.ci import LOCKSTEP_FILES, TICKET_COMMENT, Change
from support.github_output import parse_workflow_commands

BINDING = LOCKSTEP_FILES["anchorgate.toml"]
SPEC = LOCKSTEP_FILES["openapi.yaml"]
INLINE = SPEC.replace("type: string", "type: string\n              x-lockstep: status.py#STATUSES")


def build_override(level, *paths):
    return f'[[overrides]]\npaths = {list(paths)}\nrules = {{ ticket-ref = "{level}" }}\n'


def get_weakenings(result):
    assert result.exit_code == 0, result
    findings = result.json["findings"]
    return [
        finding["message"].removeprefix("this change ") for finding in findings if finding["rule"] == "weakened-policy"
    ]


def test_a_new_exclusion_applies_and_is_annotated(repo):
    change = Change(repo, {}, {"anchorgate.toml": 'refs.exclude = ["new.py"]', "new.py": TICKET_COMMENT})
    result = change.run_pr_event(format=None)
    [warning] = [command for command in parse_workflow_commands(result.stdout) if command.name != "notice"]
    assert (result.exit_code, warning.name, warning.properties["file"]) == (0, "warning", "anchorgate.toml")
    assert 'adds "new.py" to refs.exclude' in warning.message
    assert "refs.exclude" in change.summary


STRICT = f"""
    openapi = {{ required = {{ operation = ["tags", "summary"] }}, required-responses = [404] }}
    refs = {{ patterns = ["T-1"], flag-todos = true }}
    {BINDING}
"""
LAX = f"""
    openapi = {{ files = [], required = {{ operation = ["tags"] }} }}
    refs = {{ exclude = ["src"], allow = ["#1"], keys = ["OPS"] }}
    rules = {{ ticket-ref = "warning", enum-drift = "off" }}
    {BINDING}
    relation = "spec-in-source"
    ignore = ["paid"]
"""


def test_each_weakened_setting_is_reported(repo):
    change = Change(repo, LOCKSTEP_FILES | {"anchorgate.toml": STRICT}, {"anchorgate.toml": LAX})
    assert sorted(get_weakenings(change.run_pr_event())) == [
        'adds "#1" to refs.allow',
        'adds "src" to refs.exclude',
        "loosens the binding of openapi.yaml#/components/schemas/Status/enum to spec-in-source",
        "lowers enum-drift from error to off",
        "lowers ticket-ref from error to warning",
        'makes the binding of openapi.yaml#/components/schemas/Status/enum ignore "paid"',
        'removes "T-1" from refs.patterns',
        "sets refs.keys, so no other key counts as a ticket",
        'stops requiring "summary" in openapi.required.operation',
        "stops requiring a 404 response",
        "takes this spec out of the OpenAPI gate",
        "turns refs.flag-todos off",
    ]


def test_the_same_settings_made_stricter_are_no_warning(repo):
    assert (
        get_weakenings(
            Change(repo, LOCKSTEP_FILES | {"anchorgate.toml": LAX}, {"anchorgate.toml": STRICT}).run_pr_event()
        )
        == []
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", build_override("off", "src"), 'lowers ticket-ref from error to off in "src"'),
        (build_override("off", "a"), build_override("off", "a", "b"), 'lowers ticket-ref from error to off in "b"'),
        (
            'rules.ticket-ref = "off"\n' + build_override("error", "src"),
            'rules.ticket-ref = "off"',
            'lowers ticket-ref from error to off in "src"',
        ),
        (
            build_override("off", "src") + build_override("error", "src/core"),
            build_override("error", "src/core") + build_override("off", "src"),
            'lets the lower severity of ticket-ref in "src" take precedence over "src/core"',
        ),
        (
            build_override("off", "a") + build_override("off", "b"),
            build_override("off", "b") + build_override("off", "a"),
            None,
        ),
        (build_override("off", "src"), "", None),
        (BINDING, "", "removes the binding between openapi.yaml#/components/schemas/Status/enum and status.py"),
    ],
    ids=["added", "widened", "raise-removed", "reordered", "reordered-alike", "removed", "binding"],
)
def test_overrides_and_bindings(repo, old, new, expected):
    change = Change(repo, LOCKSTEP_FILES | {"anchorgate.toml": old}, {"anchorgate.toml": new})
    assert get_weakenings(change.run_pr_event()) == list(filter(None, [expected]))


@pytest.mark.parametrize(
    ("old_pointers", "new_pointers", "expected"),
    [
        ('pointers = ["/a"]', 'pointers = ["/a", "/b"]', ['lowers ticket-ref from error to off in "src" at "/b"']),
        ('pointers = ["/a"]', "", ['lowers ticket-ref from error to off in "src"']),
        ("", 'pointers = ["/a"]', []),
    ],
    ids=["added", "removed", "narrowed"],
)
def test_override_pointers(repo, old_pointers, new_pointers, expected):
    override = build_override("off", "src")
    change = Change(repo, {"anchorgate.toml": override + old_pointers}, {"anchorgate.toml": override + new_pointers})
    assert get_weakenings(change.run_pr_event()) == expected


@pytest.mark.parametrize(
    ("old_paths", "new_paths", "expected"),
    [
        (["src"], ["src", "!src/api"], []),
        (["src", "!src/api"], ["src"], ['lowers ticket-ref from error to off in "!src/api"']),
    ],
)
def test_negated_override_path(repo, old_paths, new_paths, expected):
    old, new = (f'[[overrides]]\npaths = {paths}\nrules.ticket-ref = "off"' for paths in (old_paths, new_paths))
    assert get_weakenings(Change(repo, {"anchorgate.toml": old}, {"anchorgate.toml": new}).run_pr_event()) == expected


def test_a_binding_that_moves_with_its_code_is_no_warning(repo):
    moved = {
        "anchorgate.toml": BINDING.replace("status.py", "src/states.py").replace("STATUSES", "STATES"),
        "status.py": None,
        "src/states.py": 'STATES = ["open", "paid"]\n',
    }
    assert get_weakenings(Change(repo, LOCKSTEP_FILES, moved).run_pr_event()) == []


def test_a_binding_that_the_base_branch_gained_later_was_not_removed(repo):
    change = Change(repo, {})
    change.base = change.advance_main(LOCKSTEP_FILES)
    assert get_weakenings(change.run_pr_event()) == []


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({"openapi.yaml": SPEC}, ["removes the binding to status.py#STATUSES"]),
        ({"openapi.yaml": INLINE.replace("x-lockstep", "# x-lockstep")}, ["removes the binding to status.py#STATUSES"]),
        ({"openapi.yaml": None, "a.test.yaml": INLINE}, ["takes this spec out of the OpenAPI gate"]),
        ({"openapi.yaml": None, "api/openapi.yaml": INLINE.replace(": status.py", ": ../status.py")}, []),
        ({".gitattributes": "*.py  linguist-generated\r\n"}, ['stops checking the comments in "*.py"']),
        ({".gitattributes": "# *.py linguist-generated\n*.js -linguist-vendored\n*.sh text\n"}, []),
    ],
    ids=["deleted", "commented-out", "renamed-away", "moved", "marked-generated", "other-attributes"],
)
def test_weakenings_outside_the_config(repo, head, expected):
    change = Change(repo, {"openapi.yaml": INLINE, "status.py": LOCKSTEP_FILES["status.py"]}, head)
    assert get_weakenings(change.run_pr_event()) == expected


def test_the_warning_cannot_be_turned_off(repo):
    assert (
        Change(repo, LOCKSTEP_FILES, {"anchorgate.toml": 'rules.weakened-policy = "off"'}).run_pr_event().exit_code == 2
    )
