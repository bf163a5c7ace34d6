"""Recognizes the blocks that review bots and other tools append to a body."""

import re

TOOL_NAMES = (
    r"claude|codex|copilot|cursor|devin|gemini|jules|aider|opencode|openhands|windsurf|cline|amp|crush|chatgpt"
    r"|coderabbit|sourcery|greptile|cubic|ellipsis|korbit|bito|qodo|codeant|graphite|macroscope|kiro|qwen|junie"
)
AUTO_GENERATED = r"auto[-_ ]?generated"
# The text of the HTML comments around a block. A block without an end marker extends to the end of the body.
START_MARKER = (
    r"this is an auto-generated (?:comment|description)\b.* by |start (?:copilot |pr-codex$)|"
    r"readthedocs-preview \S+ start$|"
    rf"(?:begin|start)\b.{{0,9}}{AUTO_GENERATED}|{AUTO_GENERATED}.*\b(?:begin|start)$|"
    r"(?:cursor_summary|greptile_comment|ellipsis_hidden|devin-review-badge-begin|reviewable:start)$"
)
END_MARKER = (
    rf"end\b.{{0,9}}{AUTO_GENERATED}|{AUTO_GENERATED}.*\bend$|"
    r"end (?:copilot |pr-codex$)|readthedocs-preview \S+ end$|"
    r"(?:/cursor_summary|/greptile_comment|ellipsis_hidden|devin-review-badge-end|reviewable:end)$"
)
TOOL_HEADING = rf"(?i)\W*(?:(?:summary|description) by (?:{TOOL_NAMES})(?: ?ai)?|greptile (?:summary|overview))\W*"
# The lines that introduce the list of stacked PRs that ghstack, Sapling and stack-pr write.
STACK_LIST_HEADERS = ("Stack from ghstack", "Stack created with Sapling", "Stacked PRs:")
STACK_LIST_ITEM = r"[\W_]*#\d+(?: \(\d+ commits\))?"


def is_in_stack_list(text: str, *, was_in_list: bool) -> bool:
    """Return whether the line `text` is the header or an item of a tool's list of stacked PRs."""
    return text.startswith(STACK_LIST_HEADERS) or (was_in_list and bool(re.fullmatch(STACK_LIST_ITEM, text)))


def is_in_tool_block_after(comment: str, *, was_in_block: bool) -> bool:
    """Return whether the text after the HTML `comment` is in a tool's block."""
    marker = comment.strip().lower()
    if was_in_block:
        return not re.match(END_MARKER, marker)
    return bool(re.match(START_MARKER, marker))


def is_tool_heading(text: str) -> bool:
    """Return whether `text` is a heading such as "Summary by Sourcery", which starts a block without markers."""
    # The substring test avoids compiling the pattern for most bodies.
    return (" by " in text or "Greptile" in text) and bool(re.fullmatch(TOOL_HEADING, text))
