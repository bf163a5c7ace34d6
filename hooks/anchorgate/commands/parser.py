"""The command registry and argument parsing."""

import os
from functools import partial
from importlib import import_module

from anchorgate import __version__
from anchorgate.core.messages import format_suggestion, format_value
from anchorgate.parsers.import_stubs import stub_module

# Python ships no translations of argparse's messages, but `gettext` would import `locale` and search for them.
with stub_module("gettext", gettext=str, ngettext=lambda singular, plural, count: singular if count == 1 else plural):
    import argparse

COMMANDS = {
    "preflight": ("preflight", "run every gate on this branch's changes"),
    "pr-body": ("body", "check pull request bodies"),
    "review-body": ("body", "check review bodies"),
    "openapi": ("openapi", "check OpenAPI specs"),
    "lockstep": ("lockstep", "check every binding between a spec and source code"),
    "breaking": ("breaking", "check that changes to OpenAPI specs break no client"),
    "refs": ("refs", "check comments for ticket references"),
    "ci": ("ci", "run the gates that apply to the GitHub or GitLab event"),
    "agent-hook": ("agent_hook", "as an agent's pre-tool hook, block a call that would post a bad body"),
    "mcp": ("mcp", "serve the review tools over MCP on standard input and output"),
    "reviewers": ("reviewers", "request reviewers for a pull request, or withdraw the request"),
    "mandate": ("mandate", "check that a pull request is approved from outside its author's family"),
    "replay": ("replay", "try the body policy on past pull requests"),
    "init": ("init", "create a config for this repository"),
    "template": ("template", "print the template for a PR or review body"),
    "explain": ("explain", "explain a rule, or list them all"),
}
EXIT_CODES = "Exit 0: clean, or warnings only. Exit 1: errors found. Exit 2: could not check."

# Without a fixed width, argparse imports shutil and its compression modules on every run.
HelpFormatter = partial(argparse.HelpFormatter, width=100)


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    """Parse `argv`, importing only the module of its command. The result's `run` executes the command."""
    name = _parse_command_name(argv)
    module, summary = COMMANDS[name]
    command = import_module(f"anchorgate.commands.{module}")
    parser = argparse.ArgumentParser(
        f"anchorgate {name}",
        description=f"{summary[0].upper()}{summary[1:]}.",
        epilog=EXIT_CODES,
        formatter_class=HelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(command=name, run=command.run, format="text", reveal_errors=False)
    command.add_arguments(parser)
    arguments = _escape_dashed_file_names(argv[argv.index(name) + 1 :])
    args, unparsed_arguments = parser.parse_known_args(arguments)
    if not unparsed_arguments:
        return args
    # This accepts files on both sides of an option, but first formats the usage line, which is slow.
    return parser.parse_intermixed_args(arguments)


def _parse_command_name(argv: list[str]) -> str:
    """Return the command's name, or exit with the help, the version or a usage error."""
    if argv and argv[0] in COMMANDS:
        return argv[0]
    parser = argparse.ArgumentParser(
        "anchorgate",
        description="Lint gates for PR and review bodies, OpenAPI specs, enums and comments.",
        epilog=EXIT_CODES,
        formatter_class=HelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"anchorgate {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if argv and not argv[0].startswith("-") and (suggestion := format_suggestion(argv[0], COMMANDS)):
        parser.error(f"unknown command {format_value(argv[0])}{suggestion}")
    return str(parser.parse_args(argv).command)


def _escape_dashed_file_names(arguments: list[str]) -> list[str]:
    """Prefix `./` to file names that start with a dash.

    Every argument after `--` is a file. pre-commit sends no `--`, so after `--hook` an existing path is a file too.
    """
    escaped_arguments: list[str] = []
    is_after_separator = is_after_hook = False
    for argument in arguments:
        if argument == "--" and not is_after_separator:
            is_after_separator = True
            continue
        is_dashed = argument.startswith("-") and argument != "-"
        if is_dashed and (is_after_separator or (is_after_hook and os.path.lexists(argument))):
            argument = os.path.join(os.curdir, argument)
        escaped_arguments.append(argument)
        is_after_hook = is_after_hook or argument == "--hook"
    return escaped_arguments
