"""Parses a label's score or choice."""

import re

from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.body.anchor_matching import casefold_text, normalize_title
from anchorgate.gates.body.content import ContentLine
from anchorgate.gates.body.policy import Anchor

NUMBER = r"[-+−]?\d{1,12}"
ARROW = r"(?:-+>|=>|[→⇒⟶➔➜➡]\ufe0f?)"
UNCHANGED = (
    r"(?:unchanged|no change|same|kept|still|steady|held|maintained|(?:remain|stay|hold|keep)(?:s|ed|ing)?"
    r"|carried (?:over|forward))\b"
)
CHANGED = (
    r"(?:up|down|rose|fell|drops|dropp(?:ed|ing)|(?:lower|bump|adjust|fall)(?:s|ed|ing)"
    r"|(?:rais|ris|increas|decreas|improv|reduc|revis|mov|updat|upgrad|downgrad)(?:es|ed|ing))\b"
)
# What can follow a score. Any other suffix makes the number part of another quantity: 8/10, 87.5, 42 lines, 80-90.
SCORE_END = (
    r"(?= ?$|[.,:](?!\d)| ?[;)|(–—](?!\d)| [-–—|(·]|- | ?[^\w\s/.,:+–—-]"
    r"| (?:because|since|as|for|due|given|with|but|overall|unchanged(?! (?!from|since)\w)|now(?! \w)"
    r"|(?:in )?this (?:round|review|cycle|time))\b)"
)
NEW_SENTENCE = compile_lazily(r"(?<=\d) (?=[A-Z][a-z]+ )")
FRACTION = compile_lazily(r"\d+\.\d|\d+ ?\(?(?:/|out of) ?(?P<scale>\d+)")
CHECKED_INLINE_CHOICE = compile_lazily(r"\[ ?x ?\] ?([^\[]*)")
CHOICE_DESCRIPTION = r": | [-–—(]"
CHOICE_END = r"(?![\w+#])"


def parse_value(anchor: Anchor, content: list[ContentLine]) -> int | str | None:
    """Return the score or choice in the first line of `content`, or in its only checked item; otherwise None."""
    if anchor.range:
        if has_different_scale(anchor, content):
            return None
        first_text = next((line.text for line in content if line.text), "")
        return _parse_score(casefold_text(NEW_SENTENCE.sub(" - ", first_text, count=1)), anchor.range[1])
    selected_texts = _find_selected_texts(content, anchor.one_of)
    if len(selected_texts) != 1:
        return None
    return _parse_choice(selected_texts[0], anchor.one_of)


def has_different_scale(anchor: Anchor, content: list[ContentLine]) -> bool:
    """Return whether `content` starts with a decimal, or a fraction whose denominator is not the range's maximum."""
    if not anchor.range or not content:
        return False
    fraction = FRACTION.match(content[0].text)
    return fraction is not None and fraction["scale"] != str(anchor.range[1])


def _parse_score(text: str, maximum: int) -> int | None:
    unit = rf"(?: ?/ ?{maximum}| out of {maximum}| ?%| points?| pts| ?[点分점])?"
    previous_scores = rf"(?:(?:{NUMBER}{unit} ?)?{ARROW} ?)*+"
    prefixes = (
        rf"{UNCHANGED}[\w ,]{{0,60}}?(?:\(|\bat |[:,;.] | ?[–—] ?| - )",
        rf"(?:{CHANGED} )?(?:(?:from|by) {NUMBER}{unit} )?to ",
        rf"(?:(?:was|previously) {NUMBER}{unit}[,;] )?(?:is )?(?:now|currently)(?: at|:)? ",
        rf"(?:{UNCHANGED}|{CHANGED}:|score:?|prior(?= \d+ ?{ARROW})|previous(?= \d+ ?{ARROW})) ",
    )
    # In "unchanged at 72 from the last review", the prefix shows that the number is the score.
    score_end = rf"(?:{SCORE_END}|(?(prefix) (?:from|after|that the)\b|(?!))| \(?(?:up|down) from\b)"
    match = re.match(rf"(?P<prefix>{'|'.join(prefixes)})?{previous_scores}(?P<score>{NUMBER}){unit}{score_end}", text)
    if match is None:
        return None
    return int(match["score"].replace("−", "-"))


def _find_selected_texts(content: list[ContentLine], choices: tuple[str, ...]) -> list[str]:
    """Return the case-folded text of each option that `content` selects."""
    if content and content[0].has_checkbox:
        return [casefold_text(line.text) for line in content if line.is_checked]
    texts = [casefold_text(line.text) for line in content if line.text]
    if texts and texts[0].startswith(("[ ]", "[x]")):
        return CHECKED_INLINE_CHOICE.findall(texts[0])
    # A second line that is also a choice means that the template's list of choices was not edited.
    if len(texts) > 1 and re.split(CHOICE_DESCRIPTION, texts[1])[0] in map(casefold_text, choices):
        return texts[:2]
    return texts[:1]


def _parse_choice(text: str, choices: tuple[str, ...]) -> str | None:
    """Return the choice that starts `text`, or None if another follows it, as in an unedited "low / high"."""
    patterns = {choice: _build_choice_pattern(choice) for choice in choices}
    next_choice = re.compile(rf"[^\w+-]*?(?:or )?(?:{'|'.join(patterns.values())}){CHOICE_END}")
    for candidate_text in (text, normalize_title(text).lstrip('["“')):
        for choice in sorted(choices, key=len, reverse=True):
            match = re.match(patterns[choice] + CHOICE_END, candidate_text)
            if match is None:
                continue
            if next_choice.match(candidate_text, match.end()):
                return None
            return choice
    return None


def _build_choice_pattern(choice: str) -> str:
    """Return a pattern for `choice` in which a space, `_` and `-` after a word are interchangeable."""
    words = re.split(r"[ _-](?<=\w.)", casefold_text(choice))
    return r"[ _-]".join(map(re.escape, words))
