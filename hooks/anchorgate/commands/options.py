"""Options that several commands share."""

from argparse import SUPPRESS, ArgumentParser

FORMATS = ("text", "json", "github", "sarif", "gitlab")


def add_config_option(parser: ArgumentParser) -> None:
    help_text = "use this config file; its paths are relative to the repository root"
    parser.add_argument("--config", metavar="FILE", help=help_text)


def add_format_option(parser: ArgumentParser, default: str = "text", meaning: str = "text") -> None:
    parser.add_argument("--format", choices=FORMATS, default=default, help=f"output format; default: {meaning}")


def add_config_and_format_options(parser: ArgumentParser) -> None:
    add_config_option(parser)
    add_format_option(parser)


def add_hook_option(parser: ArgumentParser, help_text: str) -> None:
    parser.add_argument("--hook", action="store_true", help=f"for pre-commit: {help_text}")


def enable_error_details(parser: ArgumentParser) -> None:
    """Make the command describe an invalid body policy in full. The MCP server passes the option that undoes this."""
    parser.add_argument("--redact-errors", dest="reveal_errors", action="store_false", default=True, help=SUPPRESS)
