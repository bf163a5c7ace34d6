"""Parsers for job logs and Markdown pages that follow GitHub's behavior."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

import pyromark

ESCAPES = {"%0D": "\r", "%0A": "\n", "%25": "%"}
PROPERTY_ESCAPES = {"%3A": ":", "%2C": ",", **ESCAPES}
PAGE_TAGS = {"h3", "p", "table", "tr", "th", "td", "code", "br"}


class WorkflowCommand(NamedTuple):
    name: str
    properties: dict
    message: str


def parse_workflow_commands(log):
    """Return the lines of `log` that the Actions runner parses as commands, in `::` or `##[` syntax."""
    commands = []
    for line in re.split(r"\r\n?|\n", log):
        if match := re.fullmatch(r"\s*::([^ :]*) ?(.*?)::(.*)", line):
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            properties = {name: _unescape(value, PROPERTY_ESCAPES) for name, value in pairs}
            commands.append(WorkflowCommand(match[1], properties, _unescape(match[3], ESCAPES)))
        elif match := re.search(r"##\[([^\] ]*)", line):
            commands.append(WorkflowCommand(match[1], {}, line))
    return commands


def _unescape(text, escapes):
    for code, character in escapes.items():
        text = text.replace(code, character)
    return text


class RenderedPage(HTMLParser):
    """Rendered Markdown. GitHub creates mentions and issue links in `plain_text`, but not in `code_spans`."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.plain_text, self.exit_code = [], "", []
        self._is_in_code = False
        self.feed(pyromark.html(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._is_in_code = tag == "code"

    def handle_endtag(self, tag):
        self._is_in_code = False

    def handle_data(self, data):
        if self._is_in_code:
            self.exit_code.append(data)
        else:
            self.plain_text += data
