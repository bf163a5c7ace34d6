"""Checks the content of one anchor."""

import re
from typing import NamedTuple

from anchorgate.core.findings import Finding, Location, RelatedLocation
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body import rules
from anchorgate.gates.body.anchor_matching import split_words
from anchorgate.gates.body.checklists import is_checklist_complete
from anchorgate.gates.body.content import AnchorOccurrence, ContentLine, join_content
from anchorgate.gates.body.label_values import has_different_scale, parse_value
from anchorgate.gates.body.patterns import has_match
from anchorgate.gates.body.placeholders import is_null_answer
from anchorgate.gates.body.policy import Anchor
from anchorgate.gates.body.template import Template

REASON_SEPARATOR = compile_lazily(r" [-|]|[,.;:(–—]")
MIN_PLACEHOLDER_WORD_COUNT = 3  # A shorter placeholder can occur in the author's text by coincidence.


class AnchorResult(NamedTuple):
    """The result for one anchor. `value` is a score or choice; `text` is the first line of any other label."""

    is_missing: bool = False
    finding: Finding | None = None
    value: int | str | None = None
    text: str | None = None

    @property
    def is_failure(self) -> bool:
        return self.is_missing or self.finding is not None


def check_anchor(
    anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str, *, is_optional: bool
) -> AnchorResult:
    """Check the `occurrences` of `anchor` in the body at `path`. The result has at most one finding."""
    result = _check_required_anchor(anchor, occurrences, template, path)
    if is_optional and result.is_failure:
        authored_lines = template.iter_authored_content(anchor, join_content(occurrences))
        if all(is_null_answer(line.text) for line in authored_lines):
            return AnchorResult()
    return result


def _check_required_anchor(
    anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str
) -> AnchorResult:
    if not occurrences:
        return AnchorResult(is_missing=True)
    if anchor.range or anchor.one_of:
        result = _check_value(anchor, [_remove_prompts(anchor, each, template) for each in occurrences], path)
    else:
        result = _check_text(anchor, occurrences, template, path)
    finding = result.finding
    if anchor.checklist:
        # A complete checklist is content, even if its items were selected by deletion.
        finding = _check_checklist(anchor, occurrences, template, path) or (finding if anchor.one_of else None)
    finding = (
        finding
        or _check_min_length(anchor, occurrences, template, path)
        or _check_pattern(anchor, occurrences, template, path)
    )
    return result._replace(finding=finding)


def _remove_prompts(anchor: Anchor, occurrence: AnchorOccurrence, template: Template) -> AnchorOccurrence:
    """Return a heading's `occurrence` without the template's lines that are not a choice, such as "Pick one:"."""
    if anchor.form != "heading":
        return occurrence

    def is_answer(line: ContentLine) -> bool:
        return line.has_checkbox or template.is_authored(line.text) or parse_value(anchor, [line]) is not None

    return occurrence._replace(content=list(filter(is_answer, occurrence.content)))


def _check_text(anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str) -> AnchorResult:
    """Require authored text in at least one of `occurrences`."""
    texts = []
    for occurrence in occurrences:
        if first_line := next(template.iter_authored_content(anchor, occurrence.content), None):
            texts.append((occurrence, first_line.text))
    if not texts:
        message = f"{anchor.name} has no content"
        hint = 'write your own text, or "None."; a comment, TODO or the template\'s placeholder does not count'
        location = _get_location(path, occurrences[0])
        return AnchorResult(finding=rules.EMPTY_ANCHOR.create_finding(message, location, hint=hint))

    (first_occurrence, first_text), *later_texts = texts
    # Programs parse a bracketed label, so all its occurrences must have the same value.
    if anchor.name.startswith("["):
        for occurrence, text in later_texts:
            if _get_value_words(text) != _get_value_words(first_text):
                return _build_conflict_result(anchor, "with different values", occurrence, first_occurrence, path)
    if anchor.form == "heading":
        return AnchorResult()
    return AnchorResult(text=first_text)


def _check_value(anchor: Anchor, occurrences: list[AnchorOccurrence], path: str) -> AnchorResult:
    """Require a valid score or choice, which must be the same in all `occurrences` that have one."""
    requirement = f"needs {anchor.expected_content}"
    values = []
    for occurrence in occurrences:
        value = parse_value(anchor, occurrence.content)
        if value is not None:
            values.append((occurrence, value))
    if not values:
        return _build_invalid_value_result(anchor, requirement, occurrences[0], path)
    for occurrence in occurrences:
        if has_different_scale(anchor, occurrence.content):
            return _build_invalid_value_result(anchor, requirement, occurrence, path)

    first_occurrence, first_value = values[0]
    for occurrence, value in values:
        if anchor.range and isinstance(value, int) and not anchor.range[0] <= value <= anchor.range[1]:
            return _build_invalid_value_result(anchor, f"is {value}, but {requirement}", occurrence, path)
        if value != first_value:
            detail = f"as {first_value} and as {value}"
            return _build_conflict_result(anchor, detail, occurrence, first_occurrence, path)
    return AnchorResult(value=first_value)


def _check_checklist(
    anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str
) -> Finding | None:
    """Require the checked items that `anchor.checklist` specifies."""
    if is_checklist_complete(anchor, join_content(occurrences), template):
        return None
    hint = "write [x] to check one of the template's items"
    if anchor.checklist == "all":
        hint = "write [x] to check an item; keep an item that does not apply, and strike it through with ~~"
    message = f"{anchor.name} needs {anchor.expected_content}"
    return rules.UNTICKED_CHECKLIST.create_finding(message, _get_location(path, occurrences[0]), hint=hint)


def _check_pattern(
    anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str
) -> Finding | None:
    """Require a match of `anchor.pattern` in the authored text or its link targets."""
    if not anchor.pattern:
        return None
    lines = template.iter_authored_content(anchor, join_content(occurrences))
    if has_match(anchor.pattern, "\n".join(text for line in lines for text in (line.text, *line.link_targets))):
        return None
    message = f"{anchor.name} needs text that matches {anchor.pattern}"
    return rules.ANCHOR_VALUE.create_finding(message, _get_location(path, occurrences[0]))


def _check_min_length(
    anchor: Anchor, occurrences: list[AnchorOccurrence], template: Template, path: str
) -> Finding | None:
    """Require `anchor.min_length` characters, not counting repeated lines, runs of punctuation or placeholders."""
    if not anchor.min_length:
        return None
    line_texts = (
        line.text for occurrence in occurrences for line in template.iter_authored_content(anchor, occurrence.content)
    )
    authored_text = " ".join(dict.fromkeys(line_texts))
    for placeholder in template.get_placeholders(anchor):
        if len(split_words(placeholder.text)) >= MIN_PLACEHOLDER_WORD_COUNT:
            authored_text = authored_text.replace(placeholder.text, "")
    authored_text = re.sub(r"(\W)\W+", r"\1 ", authored_text).strip()
    if len(authored_text) >= anchor.min_length:
        return None
    message = f"{anchor.name} needs at least {anchor.min_length} characters of your own text"
    return rules.SHORT_ANCHOR.create_finding(message, _get_location(path, occurrences[0]))


def _build_invalid_value_result(anchor: Anchor, detail: str, occurrence: AnchorOccurrence, path: str) -> AnchorResult:
    hint = f'write "{anchor.name}: {_get_example_value(anchor)} - your reason"'
    if anchor.form == "heading":
        hint = f'write the value first under the heading, such as "{_get_example_value(anchor)}"'
    finding = rules.ANCHOR_VALUE.create_finding(f"{anchor.name} {detail}", _get_location(path, occurrence), hint=hint)
    return AnchorResult(finding=finding)


def _build_conflict_result(
    anchor: Anchor, detail: str, occurrence: AnchorOccurrence, first_occurrence: AnchorOccurrence, path: str
) -> AnchorResult:
    finding = rules.ANCHOR_VALUE.create_finding(
        f"{anchor.name} is given twice, {detail}",
        _get_location(path, occurrence),
        related=(RelatedLocation(_get_location(path, first_occurrence), "first given here"),),
        hint="keep one of them",
    )
    return AnchorResult(finding=finding)


def _get_value_words(text: str) -> tuple[str, ...]:
    """Return the words of `text` that precede its reason."""
    return split_words(REASON_SEPARATOR.split(text, maxsplit=1)[0])


def _get_example_value(anchor: Anchor) -> int | str:
    if not anchor.range:
        return anchor.one_of[0]
    minimum, maximum = anchor.range
    return minimum + (maximum - minimum) * 85 // 100


def _get_location(path: str, occurrence: AnchorOccurrence) -> Location:
    return Location(path, occurrence.line_number, 1)
