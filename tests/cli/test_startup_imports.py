"""A run imports and compiles only what its input needs."""

import sys

import pytest

from support.project import WITHOUT_COVERAGE

SCRIPT = "import sys; from anchorgate.cli import main; main(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
SLOW_LIBRARIES = {"jsonschema", "jsonschema_rs", "pyromark", "ruamel", "tqdm", "tree_sitter", "urllib", "yaml_rs"}
UNUSED_STANDARD_MODULES = {"ast", "dataclasses", "email.utils", "gettext", "locale", "pathlib", "shutil", "subprocess"}
SPEC = """\
openapi: 3.0.3
info: {title: Orders, version: "1"}
paths: {}
components:
  schemas:
    Count: {type: integer, default: 1}
"""
BODY = "## Summary\n\nLets an order be refunded.\n"
CONFIG = '[pr]\nvisible = [{heading = "Summary"}]\nhidden = []\nresolves = "optional"\n'
# Prints each module of the package that calls `re.compile` while it is imported.
PATTERN_SCRIPT = """
import re, sys
from importlib import import_module

compile_pattern = re.compile

def record_caller(pattern, flags=0):
    caller = sys._getframe(1)
    if caller.f_code.co_name == "<module>" and caller.f_globals["__name__"].startswith("anchorgate"):
        print(caller.f_globals["__name__"])
    return compile_pattern(pattern, flags)

re.compile = record_caller
for name in sys.argv[1:]:
    import_module(f"anchorgate.{name}")
"""


@pytest.mark.parametrize(
    ("arguments", "expected_gate_modules"),
    [
        (("openapi", "--hook"), {"openapi.config", "openapi.gate", "openapi.shared_findings"}),
        (
            ("lockstep",),
            {f"lockstep.{name}" for name in ("compare", "config", "gate", "runner", "source_cache", "value_set")},
        ),
        (
            ("refs", "--new", "--hook", "a.py"),
            {f"refs.{name}" for name in ("added_lines", "candidates", "config", "gate", "prefilter", "vocabulary")},
        ),
    ],
)
def test_hook_without_work_imports_only_its_entry_modules(repo, arguments, expected_gate_modules):
    repo.commit({"a.py": "a = 1\n"})
    repo.write({"a.py": "a = 2\n"}).run_git("add", "-A")
    modules = set(repo.call(sys.executable, "-c", SCRIPT, *arguments, env=WITHOUT_COVERAGE).stderr.split())
    gate_modules = {name.removeprefix("anchorgate.gates.") for name in modules if name.startswith("anchorgate.gates.")}
    assert {name for name in gate_modules if "." in name and not name.endswith(".rules")} <= expected_gate_modules
    assert modules.isdisjoint(SLOW_LIBRARIES)


@pytest.mark.parametrize(
    ("arguments", "expected_libraries", "unused_modules"),
    [
        (
            ("openapi", "api/openapi.yaml"),
            {"jsonschema_rs", "yaml_rs"},
            {
                *(f"gates.openapi.{name}" for name in ("baseline", "findings", "node_mapping")),
                *(f"parsers.data.{name}" for name in ("json_loader", "yaml.block_index", "yaml.positions")),
                "gates.body",
                "parsers.json_schema.best_match",
            },
        ),
        (
            ("pr-body", "body.md"),
            {"jsonschema_rs", "pyromark"},
            {"files.scope", "gates.body.diff_loader", "gates.body.markdown.html", "gates.openapi", "project"},
        ),
    ],
)
def test_clean_run_imports_only_what_its_input_needs(repo, arguments, expected_libraries, unused_modules):
    repo.write({"anchorgate.toml": CONFIG, "api/openapi.yaml": SPEC, "body.md": BODY})
    result = repo.call(sys.executable, "-c", SCRIPT, *arguments, env=WITHOUT_COVERAGE)
    modules = set(result.stderr.split())
    assert result.stdout.endswith(": clean.\n"), result
    assert modules & SLOW_LIBRARIES == expected_libraries
    assert modules.isdisjoint({"re2", *UNUSED_STANDARD_MODULES})
    assert modules.isdisjoint(f"anchorgate.{name}" for name in unused_modules)


def test_importing_the_body_and_openapi_checks_compiles_no_pattern(project):
    modules = ("commands.body", "commands.openapi", "gates.openapi.runner", "parsers.data.yaml.positions")
    result = project.call(sys.executable, "-c", PATTERN_SCRIPT, *modules)
    assert (result.stdout, result.stderr) == ("", "")


def test_process_runs_exit_handlers_but_frees_no_objects(project):
    script = """
import atexit, os, sys
from anchorgate import cli

class Finalized:
    def __del__(self, write=os.write):
        write(1, b"finalized")

def main():
    atexit.register(os.write, 1, b"handled")
    return 3

instance, cli.main = Finalized(), main
sys.exit(cli.run_process())
"""
    result = project.call(sys.executable, "-c", script)
    assert (result.exit_code, result.stdout) == (3, "handled")
