"""The Python API: checks a PR or review body with the same result as the commands."""

import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Finding, Rejection
from anchorgate.gates.body.metadata import BodyMetadata, parse_review_state
from anchorgate.gates.body.runner import load_body_checker

__all__ = ["BodyResult", "CannotCheck", "Finding", "Rejection", "check_body"]


class BodyResult(NamedTuple):
    ok: bool
    skipped: str | None  # The reason why the policy skipped the body, in which case `ok` is True.
    rejection: Rejection | None
    findings: list[Finding]
    values: dict[str, int | str]
    texts: dict[str, str]
    closes: list[str]


def check_body(
    kind: Literal["pr", "review"],
    body: str | None,
    *,
    project: str | os.PathLike[str] | None = None,
    config: str | os.PathLike[str] | None = None,
    author: str | None = None,
    labels: Iterable[str] = (),
    draft: bool = False,
    state: str | None = None,
) -> BodyResult:
    """Check `body` against the config of the directory `project` (default: the working directory).

    A `body` of None is empty, as in GitHub's API. Raise `CannotCheck` where a command would exit with code 2.
    """
    if kind not in ("pr", "review"):
        raise CannotCheck(f'kind is {kind!r}, but must be "pr" or "review"')
    review_state = None
    if state and kind == "review":
        review_state = parse_review_state(state)
        if review_state is None:
            raise CannotCheck(f"state is {state!r}, but must be APPROVED, REQUEST_CHANGES or COMMENT")
    directory = os.path.realpath(project or os.curdir)
    if not os.path.isdir(directory):
        raise CannotCheck("is not a directory", directory)
    if isinstance(labels, str):
        labels = [labels]
    checker = load_body_checker(load_config(os.fspath(config or ""), directory=directory), kind)
    report = checker.check_body(body or "", f"<{kind} body>", BodyMetadata(author, tuple(labels), draft, review_state))
    if not report.bodies:
        return BodyResult(True, next(iter(report.skipped)), None, [], {}, {}, [])
    [result] = report.bodies
    findings = report.get_sorted_findings()
    return BodyResult(result.ok, None, result.rejection, findings, result.values, result.texts, result.closes)
