"""The entry point, and the single boundary that converts every error to a message and an exit code.

The agent hook runs before every tool call, so even this package's own modules are imported lazily.
"""

import atexit
import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from anchorgate.core.report import Report

BLOCKED = CANNOT_CHECK = 2
INTERRUPTED = 130


def run_process() -> int:
    """Run `main` as the whole process, and exit without freeing each object, which takes a tenth of a short run."""
    exit_code: int | None = None

    @atexit.register  # Handlers run in reverse order, so those that `main` registers still run.
    def skip_finalization() -> None:
        if exit_code is not None:
            os._exit(exit_code)

    exit_code = main()
    return exit_code


def main(argv: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if argv is None else argv
    # Imports and parsers make many objects and little garbage.
    gc.set_threshold(100_000)
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    _configure_streams()
    try:
        if arguments[:1] == ["agent-hook"] and {"-h", "--help"}.isdisjoint(arguments):
            exit_code = _run_agent_hook(arguments)
        else:
            exit_code = _run_command(arguments)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        return exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # The interpreter flushes stdout again as it exits, and would report the error twice.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"anchorgate: cannot write the result: {error.strerror}", file=sys.stderr)
        return CANNOT_CHECK


def _configure_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        stream.reconfigure(errors="backslashreplace")
        # Files, logs and agents expect UTF-8 in every locale.
        if not stream.isatty() and "PYTHONIOENCODING" not in os.environ:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run_command(arguments: list[str]) -> int:
    from anchorgate.commands.output import prepare_output
    from anchorgate.commands.parser import parse_arguments
    from anchorgate.core.report import Report

    args, report, output = parse_arguments(arguments), Report(), None
    if cause := _find_environment_error():
        print(f"anchorgate: {cause}", file=sys.stderr)
        return CANNOT_CHECK
    try:
        output = args.run(args, report)
    except Exception as error:
        _record_error(error, report)
    if args.reveal_errors:
        report.reveal_errors()
    print(_format_errors(report), end="", file=sys.stderr)
    if output is None:
        output = prepare_output(report, args.format)
    print(output, end="", flush=True)
    return report.exit_code


def _find_environment_error() -> str | None:
    if sys.stdout is None:
        return "cannot write the result: standard output is closed"
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the working directory no longer exists"
    return None


def _run_agent_hook(arguments: list[str]) -> int:
    """Exit code 2 blocks the tool call, so the options and the config are parsed only for a call that posts a body."""
    from anchorgate.agent_hook.prefilter import can_post_body

    if sys.stdin is None or sys.stdin.isatty():
        return _run_command(["agent-hook", "--help"])
    call = sys.stdin.buffer.read()
    if can_post_body(call) and (reason := _find_block_reason(call, arguments)):
        from anchorgate.agent_hook.payloads import render_denial

        print(reason, end="", file=sys.stderr)
        print(render_denial(call, reason), end="", flush=True)
        return BLOCKED
    if b'"cursor_version"' in call:
        print("{}", flush=True)  # Cursor can reject empty output as invalid JSON. An empty object grants nothing.
    return 0


def _find_block_reason(call: bytes, arguments: list[str]) -> str:
    """Return the message for the agent, or "" if `call` is allowed."""
    from anchorgate.agent_hook.tool_call import extract_body_requests
    from anchorgate.core.report import Report

    report, rejection = Report(), ""
    try:
        if body_requests := extract_body_requests(call):
            from anchorgate.commands.parser import parse_arguments

            args = parse_arguments(arguments)
            args.body_requests = body_requests
            rejection = args.run(args, report)
    except Exception as error:
        _record_error(error, report)
    return rejection + _format_errors(report)


def _record_error(error: Exception, report: "Report") -> None:
    from anchorgate.core.errors import CannotCheck

    if isinstance(error, CannotCheck):
        report.add_error(error)
    elif os.environ.get("ANCHORGATE_DEBUG"):
        raise error
    else:
        report.add_error(CannotCheck(f"internal error: {error!r}; set ANCHORGATE_DEBUG=1 for the traceback"))


def _format_errors(report: "Report") -> str:
    from anchorgate.reporters.escaping import format_error_line

    return "".join(f"{format_error_line(error)}\n" for error in report.errors)
