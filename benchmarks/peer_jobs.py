"""The jobs that have an equivalent in another tool."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from inputs import CHANGED_PATHS, GITHUB_SPEC_PATH
from measure import Command, Job
from neo import SERVERS, get_spec_path
from tools import REPOSITORY_ROOT, build_redocly_diff_argv, create_anchorgate_command, create_noop_python_command

NEO_SCANNER_ARGV = ["node", "buildScripts/util/check-ticket-archaeology.mjs"]
NEO_PREFLIGHT_ARGV = ["node", "buildScripts/util/agent-preflight.mjs", "--no-fix"]


def iter_peer_jobs(work_directory: Path) -> Iterator[Job]:
    yield from _iter_openapi_jobs(work_directory)
    yield from _iter_breaking_jobs(work_directory)
    yield from _iter_neo_jobs(work_directory)
    yield from _iter_pre_commit_jobs(work_directory)


def _build_vacuum_argv(work_directory: Path) -> list[str]:
    return ["vacuum", "lint", "-bdeq", "--remote=false", "-r", str(work_directory / "vacuum.yaml")]


def _iter_openapi_jobs(work_directory: Path) -> Iterator[Job]:
    schema = next(
        work_directory.glob("peers/lib/*/site-packages/openapi_spec_validator/resources/schemas/v3.0/schema.json")
    )

    def create_job(
        name: str,
        target: str,
        cwd: str,
        *specs: str,
        expected_exit_codes: tuple[int, ...] = (1,),
        expected_output: str = "",
    ) -> Job:
        peers = {
            "vacuum": _build_vacuum_argv(work_directory),
            "Redocly": ["redocly", "lint", "--extends", "spec", "--format", "stylish"],
            "Spectral": ["spectral", "lint", "-D", "-r", str(work_directory / "spectral.yaml")],
            "openapi-spec-validator": ["openapi-spec-validator"],
            "check-jsonschema": ["check-jsonschema", "--schemafile", str(schema)],
        }
        commands = [Command(tool, [*argv, *specs]) for tool, argv in peers.items()]
        command = create_anchorgate_command(
            "openapi", *specs, expected_exit_codes=expected_exit_codes, expected_output=expected_output
        )
        return Job(f"`openapi`: {name}", work_directory / cwd, command, commands, target=target)

    yield create_job("one small spec", "1.1", "neo", get_spec_path("file-system"), expected_exit_codes=(0,))
    yield create_job("six neo.mjs specs", "4", "neo", *map(get_spec_path, SERVERS))
    for file_format in ("json", "yaml"):
        name, target = f"GitHub's, {file_format.upper()}", "3, in less memory"
        yield create_job(name, target, "specs", f"clean.{file_format}", expected_output="2 errors")
        job = create_job(f"{name}, a late error", target, "specs", f"invalid.{file_format}", expected_output="3 errors")
        # The other peers take at least twice as long on the file without the error.
        yield job._replace(peers=[peer for peer in job.peers if peer.tool == "Redocly"])


def _iter_breaking_jobs(work_directory: Path) -> Iterator[Job]:
    fixture = REPOSITORY_ROOT / "fixtures/breaking/edits"
    for name, paths, expected_output in (
        ("a small pair", [str(fixture / "old.yaml"), str(fixture / "new.yaml")], "3 errors"),
        ("GitHub's, 23.0.2 to 24.0.0", [f"old-{GITHUB_SPEC_PATH}", GITHUB_SPEC_PATH], "breaking-change"),
    ):
        command = create_anchorgate_command("breaking", *paths, expected_output=expected_output)
        peer = Command("Redocly", [*build_redocly_diff_argv(work_directory), *paths], expected_output="major change")
        yield Job(
            f"`breaking`: {name}", work_directory, command, [peer], target="3, in less memory", peer_timeout_seconds=60
        )


def _iter_neo_jobs(work_directory: Path) -> Iterator[Job]:
    neo, body = work_directory / "neo", str(work_directory / "pr-body.md")
    sources = sorted(path.relative_to(neo).as_posix() for path in neo.rglob("*.mjs"))
    file_sets = {
        "1 file": CHANGED_PATHS[:1],
        "20 files": sources[:: len(sources) // 20][:20],
        f"{len(sources):,} files": sources,
    }
    for name, files in file_sets.items():
        vale = Command("Vale", ["vale", "--config", str(work_directory / "vale.ini"), "--output", "line", *files])
        peers = [Command("neo's scanner", [*NEO_SCANNER_ARGV, *files]), vale]
        command = create_anchorgate_command("refs", *files, expected_output=f"Checked {len(files):,} source file")
        yield Job(f"`refs`: {name}", neo, command, peers, target="2")

    preflight_peers = [Command("neo's preflight", [*NEO_PREFLIGHT_ARGV, "--pr-body", body])]
    yield Job(
        "`pr-body`",
        neo,
        create_anchorgate_command("pr-body", body, expected_exit_codes=(0,)),
        preflight_peers,
        target="2.5",
    )
    preflight = create_anchorgate_command("preflight", "--pr-body", body, expected_exit_codes=(0,))
    yield Job(
        "`preflight`: five files and a body", work_directory / "neo-change", preflight, preflight_peers, target="2"
    )


def _iter_pre_commit_jobs(work_directory: Path) -> Iterator[Job]:
    """Yield jobs for three source files, a spec and a body. The hooks are local, to use the installed tools."""

    def create_pre_commit_command(tool: str, hooks: list[dict[str, object]]) -> Command:
        config = work_directory / f"hooks-{tool}.json"
        named_hooks = [{"id": f"hook-{number}", "name": "hook"} | hook for number, hook in enumerate(hooks)]
        local_repository = {"repo": "local", "hooks": [hook | {"language": "system"} for hook in named_hooks]}
        config.write_text(json.dumps({"repos": [local_repository]}), encoding="utf-8")
        # git sets this variable during a commit.
        argv = ["env", "GIT_INDEX_FILE=.git/index", "pre-commit", "run", "--verbose", "-c", str(config)]
        return Command(tool, argv)

    manifest = subprocess.run(
        ["node", "-p", 'JSON.stringify(require("yaml").parse(fs.readFileSync(0, "utf8")))'],
        input=(REPOSITORY_ROOT / ".pre-commit-hooks.yaml").read_bytes(),
        cwd=work_directory,
        stdout=subprocess.PIPE,
        check=True,
    )
    hook_by_id = {hook["id"]: hook for hook in json.loads(manifest.stdout)}
    combined_hooks = [hook_by_id.pop("anchorgate") | {"args": ["--pr-body", "pr-body.md"]}]
    single_gate_hooks = [hook for hook in hook_by_id.values() if "pre-commit" in hook["stages"]]
    scripts = [
        (_build_vacuum_argv(work_directory), r"openapi\.yaml$"),
        (NEO_SCANNER_ARGV, r"\.mjs$"),
        ([*NEO_PREFLIGHT_ARGV, "--pr-body"], "pr-body"),
    ]
    peers = [
        create_pre_commit_command(
            "vacuum and neo's scripts", [{"entry": " ".join(argv), "files": pattern} for argv, pattern in scripts]
        )
    ]
    noop_entry = {"entry": f"{create_noop_python_command(work_directory).argv[0]} -c pass", "args": []}
    for name, hooks, target in (
        ("the `anchorgate` hook", combined_hooks, "2"),
        ("six single-gate hooks", single_gate_hooks, ""),
    ):
        noop_hooks = [hook | noop_entry for hook in hooks]
        yield Job(
            f"`pre-commit`: {name}, five files",
            work_directory / "neo-hooks",
            create_pre_commit_command("anchorgate", hooks)._replace(expected_output="Checked"),
            peers,
            [create_pre_commit_command("as many hooks that only start Python", noop_hooks)],
            target,
        )
