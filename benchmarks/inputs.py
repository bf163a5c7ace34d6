"""Downloads and generates the inputs of the jobs."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from neo import get_spec_path, render_neo_config
from tools import REPOSITORY_ROOT

NPM_PACKAGES = {
    "neo": "neo.mjs@13.1.0",
    "github": "@octokit/openapi@24.0.0",
    "old-github": "@octokit/openapi@23.0.2",
    "webpack": "webpack@5.101.0",
}
PYTHON_PACKAGES = {"django": "Django==5.2.7", "pandas": "pandas==2.3.3"}
REPOSITORY_NAMES = ("neo", "webpack", "large", *PYTHON_PACKAGES)
GITHUB_SPEC_PATH = "github/generated/api.github.com.json"
CHANGED_PATHS = [
    "src/Neo.mjs",
    "src/core/Base.mjs",
    "src/component/Base.mjs",
    "src/button/Base.mjs",
    "src/data/Store.mjs",
]
EXAMPLE_PR_BODY = (REPOSITORY_ROOT / "fixtures/example/pr-body.md").read_text(encoding="utf-8")
PR_BODY = EXAMPLE_PR_BODY + "\n## Post-Merge Validation\n\nNone.\n"
WRITE_GITHUB_SPECS_SCRIPT = f"""
const fs = require("fs"), yaml = require("yaml"), spec = JSON.parse(fs.readFileSync("{GITHUB_SPEC_PATH}"));
for (const name of ["clean", "invalid"]) {{
  fs.writeFileSync(`specs/${{name}}.json`, JSON.stringify(spec, null, 2));
  fs.writeFileSync(`specs/${{name}}.yaml`, yaml.stringify(spec, {{version: "1.1", aliasDuplicateObjects: false}}));
  Object.values(spec.components.responses).at(-1).description = 404;
}}
"""
PEER_CONFIG_FILES = {
    "vacuum.yaml": "extends: [[vacuum:oas, recommended]]\nrules:\n  info-description: off\n",
    "spectral.yaml": "extends: spectral:oas\n",
    "vale.ini": "StylesPath = styles\n[formats]\nmjs = js\n[*]\nBasedOnStyles = Tickets\n",
    "styles/Tickets/Refs.yml": "extends: existence\nmessage: '%s'\nlevel: error\nnonword: true\ntokens: ['#\\d+']\n",
}


def prepare_inputs(work_directory: Path, environment: dict[str, str]) -> None:
    """Create the inputs in `work_directory`, unless an earlier run has done so."""

    def run_command(*command: object, cwd: Path = work_directory) -> str:
        argv = list(map(str, command))
        return subprocess.run(argv, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    def commit_all_files(repository: Path) -> None:
        run_command("git", "add", "-A", cwd=repository)
        settings = ("-c", "user.name=b", "-c", "user.email=b@example.com", "-c", "gc.autoDetach=false")
        run_command("git", *settings, "commit", "-qm", "Add files", cwd=repository)

    if (work_directory / "inputs-prepared").exists():
        return
    print("Preparing the inputs.", file=sys.stderr)
    for name in (*NPM_PACKAGES, *PYTHON_PACKAGES, "specs", "large"):
        shutil.rmtree(work_directory / name, ignore_errors=True)
        (work_directory / name).mkdir()
    for name, package in NPM_PACKAGES.items():
        tarball = run_command("npm", "pack", "--silent", package).strip()
        run_command("tar", "xzf", tarball, "-C", name, "--strip-components=1")
    for name, package in PYTHON_PACKAGES.items():
        run_command(
            work_directory / "peers/bin/pip", "install", "-q", "--no-deps", "--no-compile", "--target", name, package
        )
    write_files(
        work_directory,
        PEER_CONFIG_FILES | {"pr-body.md": PR_BODY, "nested.md": (PR_BODY + "> - " * 20_000)[:65_535] + "a"},
    )
    write_files(work_directory / "specs", _generate_specs())
    write_files(work_directory, {"stubs/gh": "#!/bin/sh\necho {}\n"})
    (work_directory / "stubs/gh").chmod(0o755)
    run_command("node", "-e", WRITE_GITHUB_SPECS_SCRIPT)

    write_files(work_directory / "neo", {"anchorgate.toml": render_neo_config()})
    write_files(work_directory / "large", _generate_large_repository())
    for name in REPOSITORY_NAMES:
        run_command("git", "init", "-qb", "main", name)
        commit_all_files(work_directory / name)
    hook_paths = [*CHANGED_PATHS[:3], get_spec_path("file-system")]
    changed_paths_by_clone = {
        "neo-change": CHANGED_PATHS,
        "neo-pull": CHANGED_PATHS,
        "neo-hooks": hook_paths,
        "neo-drift": [],
    }
    for name, changed_paths in changed_paths_by_clone.items():
        shutil.rmtree(work_directory / name, ignore_errors=True)
        run_command("git", "clone", "-q", "neo", name)
        for path in changed_paths:
            comment_prefix = "//" if path.endswith(".mjs") else "#"
            with (work_directory / name / path).open("a", encoding="utf-8") as file:
                file.write(f"\n{comment_prefix} A new remark.\n")
    write_files(work_directory / "neo-hooks", {"pr-body.md": PR_BODY})
    write_files(work_directory / "large", {"package0/module0/file1.js": "export const value = 1; // A new remark.\n"})
    drift_path = work_directory / "neo-drift/ai/services/memory-core/MailboxService.mjs"
    drift_path.write_bytes(
        drift_path.read_bytes().replace(b"VALID_TASK_STATES = [", b"VALID_TASK_STATES = ['Paused', ")
    )
    commit_all_files(work_directory / "neo-pull")
    # Git rereads each file whose mtime is not older than the index, which would slow every run.
    time.sleep(2)
    for name in (*REPOSITORY_NAMES, *changed_paths_by_clone):
        run_command("git", "add", "-A", cwd=work_directory / name)
        run_command("git", "status", cwd=work_directory / name)
    (work_directory / "inputs-prepared").touch()


def serialize_spec(paths: dict[str, object]) -> str:
    return json.dumps({"openapi": "3.1.0", "info": {"title": "Generated", "version": "1"}, "paths": paths}, indent=1)


def create_path_item(description: object) -> dict[str, object]:
    return {"get": {"responses": {"200": {"description": description}}}}


def _generate_large_repository() -> dict[str, str]:
    """Return a spec and 50,000 small files, a tenth of them JSON."""
    files = {"openapi.json": serialize_spec({"/orders": create_path_item("Fine.")})}
    for number in range(50_000):
        stem = f"package{number // 500}/module{number // 25}/file{number}"
        if number % 10 == 0:
            files[f"{stem}.json"] = json.dumps({"name": stem, "items": list(range(200))}, indent=1)
        else:
            files[f"{stem}.js"] = f"export const value = {number};\n"
    return files


def _generate_specs() -> dict[str, str]:
    return {
        "split.json": serialize_spec({f"/p{number}": {"$ref": f"parts/{number}.json"} for number in range(499)}),
        **{f"parts/{number}.json": json.dumps(create_path_item("Fine."), indent=1) for number in range(499)},
        "errors.json": serialize_spec({f"/p{number}": create_path_item(number) for number in range(10_000)}),
    }


def write_files(directory: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")
