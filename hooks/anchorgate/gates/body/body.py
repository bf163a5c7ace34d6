"""A parsed PR or review body."""

from typing import NamedTuple

from anchorgate.gates.body.markdown.line_builder import Line
from anchorgate.gates.body.metadata import BodyMetadata, PlatformName


class Body(NamedTuple):
    text: str
    lines: list[Line]
    path: str  # A file, or a name such as `<PR body>`.
    metadata: BodyMetadata
    platform: PlatformName
