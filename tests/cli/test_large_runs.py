"""A run that is large enough to be spread over the cores reports what its parts report serial."""

import json

from anchorgate.gates.openapi.gate import MIN_PARALLEL_BYTES
from anchorgate.gates.refs.gate import MIN_PARALLEL_FILE_COUNT


def test_many_sources(project):
    special_files = {
        "a.py": "# see #4321\n",
        "b.js": "let a = '#77' // ticket-ref-ok\n",
        "binary.js": b"\0// see #77",
        "notes.unknown": "# see #77\n",
    }
    plain_files = {f"src/{number}.py": "a = 1\n" for number in range(MIN_PARALLEL_FILE_COUNT)}
    project.write(special_files | plain_files)
    serial = project.run_json("refs", *special_files, "missing.py")
    parallel = project.run_json("refs", *special_files, "missing.py", *plain_files)

    assert serial.findings == [("ticket-ref", "a.py", 1), ("unused-ticket-ref-ok", "b.js", 1)]
    assert (parallel.exit_code, parallel.stderr) == (2, serial.stderr)
    assert parallel.json == serial.json | {"checked": {"source_files": MIN_PARALLEL_FILE_COUNT + 2}}


def test_large_specs(project):
    def build_spec(**info):
        padding = {"description": "a" * MIN_PARALLEL_BYTES, "version": "1"}
        return json.dumps({"openapi": "3.1.0", "info": info | padding, "paths": {}})

    specs = {"clean.json": build_spec(title="Clean"), "untitled.json": build_spec()}
    result = project.write(specs).run_json("openapi", *specs, "missing.json")

    assert result.exit_code == 2
    assert result.findings == [("missing-field", "untitled.json", 1)]
    assert result.json["checked"] == {"specs": 2}
    assert [error["message"] for error in result.json["problems"]] == ["no such file"]
