"""Property tests on bodies that are generated from the built-in anchors."""

from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorgate.api import CannotCheck, check_body
from anchorgate.commands.options import FORMATS
from anchorgate.config.loader import load_config
from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from anchorgate.gates.body.metadata import BodyMetadata
from anchorgate.gates.body.runner import load_body_checker
from support.bodies import GOOD_PR, GOOD_REVIEW

kinds = st.sampled_from(list(DEFAULT_POLICIES))
case_conversions = st.sampled_from([str, str.lower, str.upper])
HEADING_STYLES = ["# {}", "#### {}", "## 🚀 {}", "## 3. {}:", "## *{}* (local)", "{}\n===", "**{}**", "<h3>{}</h3>"]
HEADING_STYLES += ["## Notes / {}", "<details><summary>{}</summary>", "## :tada: {} ##"]
LABEL_STYLES = ["{}: {}", "- {}: {}", "1. **{}**: {}", "**{}:** {}", "* `{}`: {}", "| A | B |\n|-|-|\n| {} | {} |"]
LINE_STYLES = ["{} {}", "**{}** {}", "- {}: {}", "🤖 _{} {}_"]
SECTIONS = ["None.", "N/A", "Ran it twice.", "```\nok\n```", "| A |\n|-|\n| 1 |", "- one\n- two", "<!-- x -->\n\nDone."]
SCORES = ["85", "85/100", "85 - 15 points off", "75 -> 85", "unchanged from prior review (85)"]
IGNORED_BLOCK_WRAPPERS = [
    lambda block: f"````\n{block}\n````",
    lambda block: f"~~~md\n{block}\n~~~",
    lambda block: "<!-- -->\n\n" + "\n".join(f"    {line}" for line in block.split("\n")),
    lambda block: "<!--\n{}\n-->".format(block.replace("-->", "")),
    lambda block: "\n".join(f"> {line}" for line in block.split("\n")),
    lambda block: f"<blockquote>\n\n{block}\n\n</blockquote>",
]


@pytest.fixture(scope="module")
def project_directory(tmp_path_factory):
    path = tmp_path_factory.mktemp("no-config")
    (path / ".git").mkdir()
    return path


@st.composite
def draw_block(draw, anchor, sections=SECTIONS):
    """Draw `anchor` and its content in a random style, as a format string with `{}` for the name."""
    if anchor.form == "heading":
        return f"{draw(st.sampled_from(HEADING_STYLES))}\n\n{draw(st.sampled_from(sections))}"
    content = "a short answer"
    if anchor.range:
        content = draw(st.sampled_from(SCORES))
    styles = {"label": LABEL_STYLES, "line": LINE_STYLES}[anchor.form]
    return draw(st.sampled_from(styles)).format("{}", content)


@st.composite
def draw_valid_blocks(draw, kind):
    """Draw the blocks of a valid body of `kind`, in random order."""
    space = draw(st.sampled_from([" ", "\xa0"]))
    blocks = []
    for anchor in DEFAULT_POLICIES[kind].anchors:
        block = draw(draw_block(anchor))
        convert_case = draw(case_conversions)
        blocks.append(block.format(convert_case(anchor.name).replace(" ", space)))
    if kind == "pr":
        blocks.append("Resolves #12")
    return draw(st.permutations(blocks))


@given(kind=kinds, data=st.data(), newline=st.sampled_from(["\n", "\r\n"]), bom=st.sampled_from(["", "\ufeff"]))
def test_valid_body_passes_in_any_style(project_directory, kind, data, newline, bom):
    body = bom + "\n\n".join(data.draw(draw_valid_blocks(kind))).replace("\n", newline)
    assert check_body(kind, body, project=project_directory).findings == []


@given(kind=kinds, data=st.data(), wrap=st.sampled_from(IGNORED_BLOCK_WRAPPERS))
def test_anchor_in_code_comment_or_quote_fails(project_directory, kind, data, wrap):
    blocks = list(data.draw(draw_valid_blocks(kind)))
    index = data.draw(st.integers(0, len(blocks) - 1))
    blocks[index] = wrap(blocks[index])
    assert not check_body(kind, "\n\n".join(blocks), project=project_directory).ok


@given(kind=kinds, data=st.data(), state=st.sampled_from([None, "APPROVED", "COMMENT"]))
def test_output_does_not_disclose_which_hidden_anchors_are_missing(project_directory, kind, data, state):
    policy = DEFAULT_POLICIES[kind]
    # Visible anchors can also be missing or empty, so that there are findings that could differ.
    anchors = [anchor for anchor in policy.anchors if anchor in policy.hidden or data.draw(st.integers(0, 5)) > 0]
    blocks_by_anchor = {
        anchor: data.draw(draw_block(anchor, ["Done.", "", "- [ ] Fix it"]))
        for anchor in data.draw(st.permutations(anchors))
    }

    def render_with_missing_hidden_anchors():
        missing_anchors = data.draw(st.sets(st.sampled_from(policy.hidden), min_size=1))
        names = {anchor: anchor.name for anchor in anchors} | dict.fromkeys(missing_anchors, "Other")
        body = "\n\n".join(block.format(names[anchor]) for anchor, block in blocks_by_anchor.items())
        checker = load_body_checker(load_config(None, directory=str(project_directory)), kind)
        report = checker.check_body(body, "-", BodyMetadata(state=state))
        return [import_module(f"anchorgate.reporters.{name}").render_report(report) for name in FORMATS]

    outputs = render_with_missing_hidden_anchors()
    assert outputs == render_with_missing_hidden_anchors()
    assert not [anchor for anchor in policy.hidden if anchor.name.lower() in "".join(outputs).lower()]


NOISE = ["<!--", "-->", "```", "> ", "- [", "<details>", "</", "<![", "|", "\0", "\r", "**", "&#0;", "[^1]", "\ud800"]


@given(
    kind=kinds, edits=st.lists(st.tuples(st.integers(0, 600), st.integers(0, 30), st.sampled_from(NOISE) | st.text()))
)
def test_result_of_mutated_body_is_consistent_with_findings(project_directory, kind, edits):
    body, required_word = {"pr": (GOOD_PR, "evidence"), "review": (GOOD_REVIEW, "impact")}[kind]
    for start, length, text in edits:
        body = body[:start] + text + body[start + length :]
    try:
        result = check_body(kind, body, project=project_directory)
    except CannotCheck:
        return
    assert result.ok == (result.findings == [])
    assert not result.ok or required_word in body.lower()
