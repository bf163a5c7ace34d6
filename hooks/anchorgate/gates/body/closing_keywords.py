"""Finds the tickets that GitHub or GitLab would close, and the `Resolves` and `Refs` lines that declare tickets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.metadata import PlatformName

PATH_SEGMENT = r"[\w.-]{1,100}"
NUMBER = r"(?P<number>[1-9][0-9]{0,11})(?!\w)"
URL_FRAGMENT = r"(?(url_repository)(?:#[\w-]{1,40})?)"

GITHUB_REPOSITORY = f"{PATH_SEGMENT}/{PATH_SEGMENT}"
# github.com, or a typical host name of a GitHub Enterprise server.
GITHUB_HOST = r"(?:[\w.-]{1,60}\.)?(?:github|ghe|git)[.-][\w.:-]{1,60}"
GITHUB_URL = f"https?://{GITHUB_HOST}/(?P<url_repository>{GITHUB_REPOSITORY})/(?:issues|pull)/"
GITHUB_TICKET = f"(?i:(?:(?P<repository>{GITHUB_REPOSITORY})?#|gh-|{GITHUB_URL}){NUMBER}{URL_FRAGMENT})"

GITLAB_PROJECT = f"{PATH_SEGMENT}(?:/{PATH_SEGMENT}){{0,20}}?"
GITLAB_HOST = r"(?!github\.com/)[\w.:-]{1,100}"
GITLAB_URL = f"https?://{GITLAB_HOST}/(?P<url_repository>{GITLAB_PROJECT})(?:/-)?/(?:issues|work_items)/"
GITLAB_TICKET = rf"(?<![\w./-])(?:(?P<repository>{GITLAB_PROJECT})?#|GL-|{GITLAB_URL}){NUMBER}{URL_FRAGMENT}"
# A URL or an external tracker's key continues a list, even though it is not a GitLab ticket.
GITLAB_LIST_ITEM = rf"(?:issues? )?(?:{GITLAB_TICKET}|https?://[^\s>,]{{1,300}}|[A-Z][A-Z0-9_]{{1,100}}-[0-9]+)"

TICKET_LINE_PREFIX = compile_lazily(r"[^\w`>]*(?=(?P<keyword>resolves|refs))", re.IGNORECASE)


class TicketSyntax(NamedTuple):
    """A platform's patterns. They are compiled on first use, because a run needs only one platform's."""

    closing_keyword: str
    arguments: str  # What follows a keyword. Its group `tickets` contains each ticket that the keyword applies to.
    ticket: str


TICKET_SYNTAXES: dict[PlatformName, TicketSyntax] = {
    "GitHub": TicketSyntax(
        closing_keyword="(?ai:close[sd]?|fix(?:e[sd])?|resolve[sd]?)",
        arguments=f"(?: ?: ?| )(?P<tickets>{GITHUB_TICKET})",
        ticket=GITHUB_TICKET,
    ),
    # GitLab's default `issue_closing_pattern`, in which only a keyword's first letter can be upper case.
    "GitLab": TicketSyntax(
        closing_keyword="(?:(?:[Cc]los|[Rr]esolv)(?:e[sd]?|ing)|[Ff]ix(?:e[sd]|ing)?|[Ii]mplement(?:s|ed|ing)?)",
        arguments=f":? (?P<tickets>(?:{GITLAB_LIST_ITEM}(?: ?,? and | ?,? ?))+)",
        ticket=GITLAB_TICKET,
    ),
}


class TicketLine(NamedTuple):
    keyword: str  # "resolves" or "refs".
    tickets: list[str]


def iter_closing_references(lines: list[Line], platform: PlatformName) -> Iterator[tuple[Line, str]]:
    """Yield each ticket that `platform` would close, with its line. A keyword applies even after "does not"."""
    syntax = TICKET_SYNTAXES[platform]
    pattern = _compile_closing_pattern(syntax)
    for line in lines:
        for match in pattern.finditer(line.prose):
            for ticket in _parse_tickets(match["tickets"], syntax):
                yield line, ticket


def find_declared_tickets(lines: list[Line], keyword: str, platform: PlatformName) -> set[str]:
    """Return, in lower case, the tickets whose line starts with `keyword` ("resolves" or "refs")."""
    ticket_lines = filter(None, (_parse_ticket_line(line, TICKET_SYNTAXES[platform]) for line in lines))
    return {ticket.lower() for line in ticket_lines if line.keyword == keyword for ticket in line.tickets}


def _parse_ticket_line(line: Line, syntax: TicketSyntax) -> TicketLine | None:
    prefix = TICKET_LINE_PREFIX.match(line.prose)
    if line.kind != "text" or not line.text or not prefix:
        return None
    keyword = prefix["keyword"].lower()
    # `Refs` takes the same arguments as a closing keyword.
    text = re.sub("(?i)^refs", "resolves", line.prose[prefix.end() :])
    match = _compile_closing_pattern(syntax).match(text)
    if not match:
        return None
    tickets = _parse_tickets(match["tickets"], syntax)
    trailing_text = text[match.end() :]
    # Only `Refs` allows trailing text: after `Resolves`, it could name a ticket that would stay open.
    if not tickets or (keyword == "resolves" and re.search(r"[\w`]", trailing_text)):
        return None
    return TicketLine(keyword, tickets)


def _compile_closing_pattern(syntax: TicketSyntax) -> re.Pattern[str]:
    return re.compile(rf"\b{syntax.closing_keyword}{syntax.arguments}")


def _parse_tickets(text: str, syntax: TicketSyntax) -> list[str]:
    """Return each ticket in `text` as `#N` or `REPOSITORY#N`."""
    matches = re.finditer(syntax.ticket, text)
    return [f"{match['repository'] or match['url_repository'] or ''}#{match['number']}" for match in matches]
