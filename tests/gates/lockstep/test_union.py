"""A binding whose values come from several sources."""

from anchorgate.config.loader import load_config
from anchorgate.gates.lockstep.config import find_weakenings

CONFIG = """
    [[lockstep]]
    spec = "api.yaml"
    pointer = "/enum"
    source = "x86.py"
    symbol = "KINDS"
    union = [{ source = "arm.py" }, { symbol = "EXTRA" }]
"""
FILES = {"anchorgate.toml": CONFIG, "x86.py": "KINDS = ['a']\nEXTRA = ['c']", "arm.py": "KINDS = ['a', 'b']"}


def test_values_of_all_sources_are_compared(project):
    assert project.write({**FILES, "api.yaml": "enum: [a, b, c]"}).run("lockstep").exit_code == 0
    [finding] = project.write({"api.yaml": "enum: [a, c]"}).run_json("lockstep").json["findings"]
    assert finding["message"] == '"b" is in KINDS or EXTRA but not in this enum'
    assert finding["related"][0]["path"] == "arm.py"


def test_missing_source_is_a_stale_binding(project):
    project.write({**FILES, "anchorgate.toml": CONFIG.replace("arm.py", "gone.py"), "api.yaml": "enum: [a, c]"})
    [finding] = project.run_json("lockstep").json["findings"]
    assert (finding["rule"], "gone.py" in finding["message"]) == ("stale-binding", True)


def test_removed_source_is_a_weakening(project):
    old_config = load_config(None, directory=str(project.write(FILES).path))
    project.write({"anchorgate.toml": CONFIG.replace(', { symbol = "EXTRA" }', "")})
    new_config = load_config(None, directory=str(project.path))
    assert list(find_weakenings(old_config, new_config)) == ["removes a source from the union of api.yaml#/enum"]
