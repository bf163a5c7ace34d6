"""Extracts the body request from `gh pr create`, `gh pr edit`, `gh pr revert` and `gh pr review`."""

from collections.abc import Callable

from anchorgate.agent_hook.body_request import BodyRequest, build_body_request
from anchorgate.agent_hook.flags import ParsedFlags
from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown
from anchorgate.gates.body.metadata import BodyMetadata, ReviewState, parse_review_state

COMMON_SHORT_FLAGS = {"b": "body", "F": "body-file", "R": "repo", "h": "help"}
EDIT_SHORT_FLAGS = COMMON_SHORT_FLAGS | {"B": "base", "m": "milestone", "t": "title"}
CREATE_SHORT_FLAGS = EDIT_SHORT_FLAGS | {
    "a": "assignee",
    "d": "draft",
    "e": "editor",
    "f": "fill",
    "H": "head",
    "l": "label",
    "p": "project",
    "r": "reviewer",
    "T": "template",
    "w": "web",
}
REVIEW_SHORT_FLAGS = COMMON_SHORT_FLAGS | {"a": "approve", "c": "comment", "r": "request-changes"}
SHORT_FLAGS_BY_SUBCOMMAND = {
    "create": CREATE_SHORT_FLAGS,
    "new": CREATE_SHORT_FLAGS,
    "edit": EDIT_SHORT_FLAGS,
    "revert": CREATE_SHORT_FLAGS,
    "review": REVIEW_SHORT_FLAGS,
}
LIST_FLAGS = ("assignee", "label", "project", "reviewer")
VALUE_FLAGS = {"body", "body-file", "repo", "base", "milestone", "title", "head", "template", "recover", "attach"}
VALUE_FLAGS |= {f"{prefix}{name}" for prefix in ("", "add-", "remove-") for name in LIST_FLAGS}

UNKNOWN_BODY_REASONS = {
    **{flag: f"--{flag} generates the body from the commits" for flag in ("fill", "fill-first", "fill-verbose")},
    "web": "--web reads the body from the browser",
    "template": "--template reads the body from an editor",
    "recover": "--recover restores the body from an earlier run",
}


def extract_pr_request(subcommand: str, arguments: list[str], read_file: Callable[[str], str]) -> BodyRequest | None:
    """Return the request that `gh pr SUBCOMMAND` sends with `arguments`, or None if it posts no body."""
    if subcommand not in SHORT_FLAGS_BY_SUBCOMMAND:
        return None
    flags = ParsedFlags(arguments, SHORT_FLAGS_BY_SUBCOMMAND[subcommand], VALUE_FLAGS)
    if flags.is_enabled("help") or flags.is_enabled("dry-run"):
        return None
    body = _read_body(flags, read_file)
    if body is None:
        body = flags.find_unknown_operand(accepts_number=subcommand not in ("create", "new"))
    if subcommand == "review":
        # The pull request may be a draft.
        return BodyRequest("review", body or "", BodyMetadata(is_draft=True, state=_get_review_state(flags)))
    if subcommand == "edit":
        return build_body_request("edit", {"body": body, "labels": flags.get_all("add-label")})
    fields = {"labels": flags.get_all("label"), "draft": flags.is_enabled("draft")}
    return build_body_request("create", {"body": _get_new_pr_body(flags, body), **fields})


def _read_body(flags: ParsedFlags, read_file: Callable[[str], str]) -> str | None:
    if body_path := flags.get_last("body-file"):
        return read_file(body_path)
    return flags.get_last("body")


def _get_review_state(flags: ParsedFlags) -> ReviewState | None:
    for flag in ("approve", "request-changes", "comment"):
        if flags.is_enabled(flag):
            return parse_review_state(flag)
    return None


def _get_new_pr_body(flags: ParsedFlags, body: str | None) -> str:
    if flags.is_enabled("editor"):
        return create_unknown("--editor reads the body from an editor")
    if body is not None:
        return body
    reasons = (reason for flag, reason in UNKNOWN_BODY_REASONS.items() if flags.is_enabled(flag))
    return create_unknown(next(reasons, "neither --body nor --body-file is set"))
