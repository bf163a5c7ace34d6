"""For any values and layout, `--fix` removes the drift and changes only the enum."""

import json
import tempfile

from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from anchorgate.config.loader import load_config
from anchorgate.gates.lockstep.fix.runner import EnumFixer
from support.project import Project

NON_STRING_SCALARS = ["no", "Y", "~", "null", "1", "0x1F", "1e3", "<<", "="]
SPECIAL_CHARACTER_STRINGS = ["- a", "a: b", "a, b", "#", "'", '"', "[", " a", "\x85"]
PLAIN_STRINGS = list("abcde")
STRINGS = PLAIN_STRINGS + NON_STRING_SCALARS + SPECIAL_CHARACTER_STRINGS
VALUES = st.sampled_from(STRINGS) | st.text(max_size=4) | st.integers(-3, 3)
FLOW_GAPS = st.sampled_from([",", ", ", " , ", ",\n   ", "\n   , ", ", # x, ]\n   ", ",\n\n   # standalone\n   "])
FLOW_ENDS = st.sampled_from(["]", " ]", ",]", "\n   ]", ",\n   ]", " # x\n   ]"])
BLOCK_ENDS = st.sampled_from(["", " # x", "\n", "\n  # standalone"])
HEAD, TAIL = "# head\nbefore:   [a,   b]\nenum:", "\nafter: 'a' # tail\n"
CONFIG = '[[lockstep]]\nspec = "api.yaml"\npointer = "/enum"\nsource = "values.py"\nsymbol = "VALUES"\n'


def serialize_value(value):
    if value in PLAIN_STRINGS:
        return value
    if not isinstance(value, str):
        return json.dumps(value)
    return '"' + "".join(f"\\U{ord(character):08x}" for character in value) + '"'


@st.composite
def generate_sequence(draw):
    """Return a list of values and its text as a block or flow sequence."""
    values = draw(st.lists(VALUES | st.none(), min_size=1, max_size=6))
    first, *rest = map(serialize_value, values)
    if draw(st.booleans()):
        return values, "".join(f"\n  - {item}{draw(BLOCK_ENDS)}" for item in (first, *rest))
    opening = draw(st.sampled_from([" [", " [ ", " [\n   ", " [ # x\n   "]))
    return values, opening + first + "".join(draw(FLOW_GAPS) + item for item in rest) + draw(FLOW_ENDS)


@given(generate_sequence(), st.lists(VALUES, min_size=1, max_size=6, unique=True), st.sampled_from(["\n", "\r\n"]))
def test_fix_removes_drift_and_changes_only_the_enum(sequence, source_values, newline):
    values, text = sequence
    with tempfile.TemporaryDirectory() as directory:
        source = f"VALUES = {source_values!a}".encode()
        project = Project(directory).write({"anchorgate.toml": CONFIG, "values.py": source})
        project.write({"api.yaml": (HEAD + text + TAIL).replace("\n", newline).encode()})
        report = EnumFixer(load_config(None, directory=str(project.path))).fix_all()
        raw_text = project.read("api.yaml")
    assert (report.findings, report.errors) == ([], [])
    had_drift = set(values) - {None} != set(source_values)
    assert report.fixed_enum_count == (1 if had_drift else 0)
    fixed_text = raw_text.replace(newline, "\n")
    assert fixed_text.replace("\n", newline) == raw_text
    assert (fixed_text[: len(HEAD)], fixed_text[-len(TAIL) :]) == (HEAD, TAIL)
    assert fixed_text.count("# standalone") == text.count("# standalone")
    # A YAML 1.1 parser must read the same values, with the retained ones in their original order.
    fixed_values = YAML(typ="safe", pure=True).load(f"%YAML 1.1\n---\n{fixed_text}")["enum"]
    retained_values = [value for value in values if value in [*source_values, None]]
    added_values = [value for value in source_values if value not in values]
    assert [value for value in fixed_values if value in values] == retained_values
    assert [value for value in fixed_values if value not in values] == added_values
