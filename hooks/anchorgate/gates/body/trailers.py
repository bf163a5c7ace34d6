"""Recognizes trailers: signatures, tool footers and ticket lines, which are in a section but are not its content."""

import re

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.markdown.tool_blocks import TOOL_NAMES

TICKET_WORDS = {"close", "closes", "fixes", "issue", "issues", "link", "links", "references", "refs", "related"}
TICKET_WORDS |= {"resolves", "ticket", "tickets"}
# A ticket also answers a question about the reason for a change, or about other work.
TICKET_SUBJECT_WORDS = TICKET_WORDS | {"background", "context", "goal", "motivation", "objective", "problem", "purpose"}
TICKET_SUBJECT_WORDS |= {"rationale", "reason", "why", "bug", "bugs", "closed", "fix", "fixed", "jira", "linear"}
TICKET_SUBJECT_WORDS |= {"dependencies", "follow", "linked", "reference", "story", "task", "tracker", "tracking"}
AUTHOR_WORDS = {"ai", "agent", "assistance", "attribution", "author", "authors", "dco", "disclosure", "llm", "sign"}
AUTHOR_WORDS |= {"authored", "session"}
SIGNATURE_PREFIXES = (
    *("co-authored-by:", "signed-off-by:", "assisted-by:", "generated-by:", "requested-by:", "made-with:"),
    *("change-id:", "claude-session:", "amp-thread-id:", "differential revision:", "ghstack-source-id:"),
    *("reviewed-by:", "acked-by:", "reported-by:", "suggested-by:"),
    *("requested by: @", "pr created automatically by ", "link to devin "),
)
FOOTER_VERBS = ("generated", "made", "created", "written", "built", "powered", "co-authored", "assisted")
FOOTER_OPENING = (
    r"(?:(?:this )?(?:pr|pull request|description|review) (?:was )?)?(?:auto-?|automatically )?"
    rf"(?:{'|'.join(FOOTER_VERBS)}) (?:with|by|using) "
)
TOOL_FOOTER = compile_lazily(
    rf"🤖 ?{FOOTER_OPENING}|\W*{FOOTER_OPENING}(?:\w+ )?(?:{TOOL_NAMES})(?: [\w.]+){{0,2}}\W*(?:https://\S+)?$"
)
# With a link, the name of any product makes a footer.
LINKED_FOOTER = compile_lazily(rf"\W*(?i:{FOOTER_OPENING})[A-Z][\w.-]*+(?: [A-Z][\w.-]*+){{0,2}}\W*")
MAIL_SIGNATURE = (
    r"\W*sent from (?:my (?:iphone|ipad|android|blackberry|samsung|galaxy|pixel|mobile|phone)"
    r"(?: (?:galaxy|device|phone|smartphone|tablet))*+|(?:mail|outlook) for (?:android|ios|windows))\W*"
)
MENTION_LINE = r"(?i)/?cc:?(?: @[\w/-]++[,.]?)++"
MENTION_SUBJECT_WORDS = {"cc", "contact", "mentions", "notify", "owner", "owners", "review", "reviewer", "reviewers"}
MENTION_SUBJECT_WORDS |= {"stakeholders", "who"}
SESSION_URLS = (
    "claude.ai/code/",
    "claude.ai/chat/",
    "chatgpt.com/codex/",
    "app.devin.ai/",
    "jules.google.com/",
    "cursor.com/agents",
    "cursor.com/background-agent",
    "ampcode.com/threads/",
    "opencode.ai/s/",
)
MAX_SESSION_LINK_WORD_COUNT = 6
# ASCII mode, because Unicode case folding makes `[sd]` slow to compile.
TICKET_KEYWORD = (
    r"(?a:(?:this (?:pr |pull request |change )?)?(?:partially )?"
    r"(?:clos(?:es?|ed|ing)|fix(?:e[sd])?|resolve[sd]?|implements|addresses|refs?|relate[sd](?: to)?|part of|towards?"
    r"|follow[- ]?up (?:to|of|for)|issue|ticket|jira)(?: (?:issue|ticket)s?)?)"
)
TICKET = r"(?:[\w./-]{0,200}#\d+|(?-i:[A-Z][A-Z0-9]{1,9})-\d+|https?://\S{1,300}?/(?:issues|pull|work_items)/\d\S*+)"
TICKET_LINE_START = compile_lazily(rf"\W*+{TICKET_KEYWORD}", re.IGNORECASE)
TICKET_LINE = compile_lazily(rf"\W*+(?:{TICKET_KEYWORD}:? ?(?:{TICKET}[ ,.;]*+(?:and )?)++)++\W*+", re.IGNORECASE)


def is_signature(line: Line) -> bool:
    """Return whether `line` is a git trailer, a mail signature, a tool's footer or a link to an agent's session."""
    if line.kind == "code":
        return False
    lowercase_text = line.text.lower()
    if lowercase_text.startswith(SIGNATURE_PREFIXES):
        return True
    if "sent from " in lowercase_text and re.fullmatch(MAIL_SIGNATURE, lowercase_text):
        return True
    # The substring test avoids compiling the pattern for most bodies.
    if any(verb in lowercase_text for verb in FOOTER_VERBS) and _is_tool_footer(line):
        return True
    if line.text.count(" ") >= MAX_SESSION_LINK_WORD_COUNT:
        return False
    return any(url in text for text in (line.text, *line.link_targets) for url in SESSION_URLS)


def _is_tool_footer(line: Line) -> bool:
    return bool(TOOL_FOOTER.match(line.text.lower()) or (line.link_targets and LINKED_FOOTER.fullmatch(line.text)))


def is_mention_line(line: Line) -> bool:
    """Return whether `line` only notifies users, as in "cc @name"."""
    return line.kind == "text" and "@" in line.text and bool(re.fullmatch(MENTION_LINE, line.text))


def is_ticket_line(line: Line) -> bool:
    """Return whether `line` has only keywords and tickets, as in "Closes #N, #M"."""
    # The search for a keyword avoids compiling the larger pattern for most sections.
    if line.kind != "text" or not TICKET_LINE_START.match(line.text):
        return False
    return bool(TICKET_LINE.fullmatch(line.text))
