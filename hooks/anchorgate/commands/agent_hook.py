"""`anchorgate agent-hook`. `cli.py` parses the tool call before the options, and sets `args.body_requests`."""

from argparse import ArgumentParser, Namespace

from anchorgate.agent_hook.body_request import BodyRequest
from anchorgate.agent_hook.shell.interpreter.unknown_value import get_unknown_reason
from anchorgate.commands.options import add_config_option
from anchorgate.config.loader import load_config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.gates.body.config import parse_policy
from anchorgate.gates.body.metadata import BODY_DISPLAY_NAMES, BODY_PATHS
from anchorgate.gates.body.policy_selection import get_skip_reason
from anchorgate.gates.body.runner import load_body_checker

BODY_FILE_HINT = (
    "Write the body to a file in an earlier call and pass its absolute path as `--body-file FILE` (for `gh api`, "
    '`-F body=@FILE` or `--input FILE`; for `glab`, `--description "$(cat FILE)"`), or pass it in a quoted heredoc '
    "(`--body-file - <<'EOF'`), where `$` and backticks are not expanded."
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Reads the tool call as JSON from standard input. Exit code 0 allows the call, and 2 blocks it."
    add_config_option(parser)


def run(args: Namespace, report: Report) -> str:
    """Check `args.body_requests`. Return the message for the agent, which is empty unless a body is rejected."""
    for request in dict.fromkeys(args.body_requests):
        _check_request(request, args.config, report)
    if not any(finding.severity == "error" for finding in report.findings):
        return ""
    # An allowed call does not load the reporter.
    from anchorgate.reporters.text import render_report  # noqa: PLC0415

    return f"anchorgate blocked this call, so no part of it has run.\n{render_report(report)}"


def _check_request(request: BodyRequest, config_path: str | None, report: Report) -> None:
    config = load_config(config_path, directory=request.directory)
    # As in CI, a config selects the kinds of body to check. Without one, installing the hook selects both.
    if config.path and request.kind not in config.tables:
        return
    unknown_reason = get_unknown_reason(request.body)
    if unknown_reason is None:
        checker = load_body_checker(config, request.kind)
        report.merge(checker.check_body(request.body, BODY_PATHS[request.kind], request.metadata))
        return
    policy = parse_policy(config, request.kind)
    if policy.severity == "warning" or get_skip_reason(policy, request.metadata):
        return
    display_name = BODY_DISPLAY_NAMES[request.kind]
    message = (
        f"blocked this call, because the {display_name} cannot be determined without running it: {unknown_reason}. "
        f"{BODY_FILE_HINT} `anchorgate template {request.kind}` prints the template."
    )
    report.add_error(CannotCheck(message))
