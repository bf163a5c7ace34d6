"""The loop in the example workflow, run by bash."""

import os
import sysconfig

from ruamel.yaml import YAML

from support.github import Reply
from support.project import ROOT
from support.pull_requests import format_time_ago, serve_pull_request
from support.tools import require_program


def test_workflow_invites_reviewers_and_fails_only_on_errors(project, github):
    script = YAML(typ="safe").load(ROOT / "examples/github/mandate.yml")["jobs"]["invite"]["steps"][-1]["run"]
    project.write({"anchorgate.toml": '[mandate.families]\nnorth = ["north-1"]\nsouth = ["south-1", "south-2"]\n'})
    project.env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), project.env["PATH"]])
    pull_requests = [
        serve_pull_request(github, "north-1", number=number, created_at=format_time_ago(hours=3)) for number in (6, 7)
    ]
    github.set_response("GET", "pulls", [*pull_requests, {"number": 8, "draft": True}])
    assert project.call(require_program("bash"), "-ec", script).exit_code == 0
    assert [body["reviewers"] for *_, body in github.writes] == [["south-1"], ["south-2"]]

    github.set_response("GET", "pulls/6", Reply(503))
    failed = project.call(require_program("bash"), "-ec", script)
    assert failed.exit_code == 2
    assert "invited nobody to PR 7" in failed.stdout
