"""Parses the raw HTML in a Markdown body."""

from html.parser import HTMLParser
from typing import TYPE_CHECKING

from anchorgate.core.patterns import compile_lazily

if TYPE_CHECKING:
    from anchorgate.gates.body.markdown.line_builder import LineBuilder

# GitHub displays these tags as text: https://github.github.com/gfm/#disallowed-raw-html-extension-
FILTERED_TAG = compile_lazily(r"(?i)<(?=/?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)[\s/>])")
URL_ATTRIBUTES = {"a": "href", "img": "src", "video": "src"}


def feed_html(markup: str, builder: "LineBuilder") -> bool:
    """Send the tags and text of `markup` to `builder`. Return whether `markup` ends inside a comment."""
    parser = _FragmentParser(builder)
    parser.feed(FILTERED_TAG.sub("&lt;", markup))
    return parser.rawdata.startswith("<!--")


class _FragmentParser(HTMLParser):
    def __init__(self, builder: "LineBuilder") -> None:
        super().__init__()
        self._builder = builder
        self._first_line_number = builder.line_number

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._update_line_number()
        self._builder.start_tag(tag, dict(attrs).get(URL_ATTRIBUTES.get(tag, "")))

    def handle_endtag(self, tag: str) -> None:
        self._update_line_number()
        self._builder.end_tag(tag)

    def handle_data(self, data: str) -> None:
        self._update_line_number()
        self._builder.add_text(data)

    def handle_comment(self, data: str) -> None:
        self._builder.add_comment(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # Browsers parse `<![…>` as a comment; older versions of `HTMLParser` raise an exception.
        return self.parse_bogus_comment(i)

    def _update_line_number(self) -> None:
        fragment_line_number, _ = self.getpos()
        self._builder.line_number = self._first_line_number + fragment_line_number - 1
