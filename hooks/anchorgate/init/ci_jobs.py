"""Writes the job that runs `anchorgate ci` on GitHub Actions or GitLab CI."""

import glob
import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.messages import format_path
from anchorgate.files.code_host import GITHUB_WORKFLOW_DIRECTORY, GITLAB_CI_PATH, GITLAB_DIRECTORY
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.writing import create_file
from anchorgate.init.installation import Origin
from anchorgate.init.yaml_editing import insert_lines, list_mappings, load_mapping, read_exact_text, write_verified_text

PLACEHOLDER_ORIGIN = Origin("https://HOST/OWNER/anchorgate", "COMMIT")
PLACEHOLDER_ADVICE = "Replace HOST, OWNER and COMMIT with those of your copy of anchorgate."
LOCAL_ORIGIN_ADVICE = "CI cannot reach this local URL. Push anchorgate to a git host, and use that URL."
# Outside a comment: the command, or the Action.
ANCHORGATE_STEP = re.compile(r"^[^#\n]*(?:\banchorgate['\"]? +ci\b|\buses: *\S+/anchorgate@)", re.MULTILINE)
PRE_COMMIT_STEP = re.compile(r"\b(?:pre[-_]commit|prek)(?:@\S+)? run\b|pre-commit/action@|/prek-action@")
PULL_REQUEST_TRIGGERS = """\
  pull_request:
    types: [opened, synchronize, reopened, edited, ready_for_review, converted_to_draft, labeled, unlabeled]
  merge_group:
"""
REVIEW_TRIGGERS = """\
  pull_request_review:
    types: [submitted, edited, dismissed]
"""
GITHUB_WORKFLOW = """\
name: {name}

on:
{triggers}
permissions:
  contents: read
  pull-requests: read

jobs:
  {name}:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install {requirement}{comment}
      - run: {command}
        env:
          GH_TOKEN: ${{{{ github.token }}}}
"""
GITLAB_JOB = """\
anchorgate:
  stage: {stage}
  needs: []
  image: python:3.13
  inherit:
    default: [tags]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    - pip install --quiet {requirement}{comment}
    - {command}
"""
DEFAULT_GITLAB_STAGE = "test"


def find_ci_job(repository_root: str, *, on_gitlab: bool) -> str | None:
    """Return the path of a CI file that already runs anchorgate."""
    patterns = [f"{GITHUB_WORKFLOW_DIRECTORY}/*.y*ml"]
    if on_gitlab:
        patterns = [GITLAB_CI_PATH, f"{GITLAB_DIRECTORY}/**/*.y*ml"]
    return next((path for path, text in _iter_files(repository_root, patterns) if ANCHORGATE_STEP.search(text)), None)


def write_github_workflows(config: Config, repository_root: str, origin: Origin | None) -> list[str]:
    """Write the workflows, and return their paths. Reviews have their own job, which is not the PR's required check."""
    triggers_by_name = {"anchorgate": PULL_REQUEST_TRIGGERS}
    if "review" in config.tables:
        triggers_by_name["anchorgate-reviews"] = REVIEW_TRIGGERS
    fields = _build_job_fields(config, repository_root, origin)
    paths = [to_absolute_path(f"{GITHUB_WORKFLOW_DIRECTORY}/{name}.yml", repository_root) for name in triggers_by_name]
    if existing_path := next(filter(os.path.lexists, paths), None):
        raise CannotCheck("already exists, but does not run `anchorgate ci`; rename or delete it", existing_path)
    for path, (name, triggers) in zip(paths, triggers_by_name.items(), strict=True):
        create_file(path, GITHUB_WORKFLOW.format(name=name, triggers=triggers, **fields).encode())
    return paths


def write_gitlab_job(config: Config, repository_root: str, origin: Origin | None) -> list[str]:
    """Append the job to `.gitlab-ci.yml`, and return its path in a list."""
    path = os.path.join(repository_root, GITLAB_CI_PATH)
    text = read_exact_text(path)
    pipeline = load_mapping(text, path)
    if "anchorgate" in pipeline:
        raise CannotCheck("already has a job named anchorgate, which does not run `anchorgate ci`; rename it", path)
    job = GITLAB_JOB.format(stage=_select_stage(pipeline), **_build_job_fields(config, repository_root, origin))
    new_text = insert_lines(text, len(text), f"\n{job}" if text else job)
    write_verified_text(path, new_text, pipeline | load_mapping(job, path), "a job that runs `anchorgate ci`")
    return [path]


def get_origin_advice(origin: Origin | None) -> str | None:
    """Return what the user must change before a CI job can install anchorgate from `origin`."""
    if origin is None:
        return PLACEHOLDER_ADVICE
    return LOCAL_ORIGIN_ADVICE if origin.is_local else None


def iter_shallow_pre_commit_workflows(repository_root: str) -> Iterator[str]:
    """Yield the path of each GitHub workflow that runs pre-commit in a checkout of one commit."""
    for path, text in _iter_files(repository_root, [f"{GITHUB_WORKFLOW_DIRECTORY}/*.y*ml"]):
        if not PRE_COMMIT_STEP.search(text):
            continue
        with suppress(CannotCheck):  # An invalid workflow runs no job.
            if any(map(_is_shallow_pre_commit_job, list_mappings(load_mapping(text, path).get("jobs")))):
                yield path


def _is_shallow_pre_commit_job(job: dict[Any, Any]) -> bool:
    steps = list_mappings(job.get("steps"))
    depths = {str(inputs.get("fetch-depth", "1")) for step in steps for inputs in list_mappings([step.get("with")])}
    return depths <= {"1"} and any(PRE_COMMIT_STEP.search(f"{step.get('run')}\n{step.get('uses')}") for step in steps)


def _iter_files(repository_root: str, patterns: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the path and the text of each readable file that matches one of the glob `patterns`."""
    for pattern in patterns:
        for relative_path in sorted(glob.glob(pattern, root_dir=repository_root, recursive=True)):
            path = to_absolute_path(relative_path, repository_root)
            with suppress(CannotCheck):
                yield path, read_exact_text(path)


def _build_job_fields(config: Config, repository_root: str, origin: Origin | None) -> dict[str, str]:
    command = "anchorgate ci"
    if config.root != repository_root:
        directory = shlex.quote(f"./{format_path(config.root, repository_root)}")
        command = json.dumps(f"cd {directory} && {command}", ensure_ascii=False)
    advice = get_origin_advice(origin)
    comment = f" # {advice}" if advice else ""
    return {"requirement": (origin or PLACEHOLDER_ORIGIN).requirement, "comment": comment, "command": command}


def _select_stage(pipeline: dict[Any, Any]) -> str:
    """Return a stage that `pipeline` has, as YAML. A pipeline with jobs in only `.pre` and `.post` does not run."""
    stages = pipeline.get("stages")
    if not isinstance(stages, list) or DEFAULT_GITLAB_STAGE in stages:
        return DEFAULT_GITLAB_STAGE
    custom_stages = (stage for stage in stages if isinstance(stage, str) and stage not in (".pre", ".post"))
    return json.dumps(next(custom_stages, DEFAULT_GITLAB_STAGE), ensure_ascii=False)
