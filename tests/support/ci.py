"""A repository with a pull request, and the job environment of each CI platform."""

import json
from contextlib import suppress

from support.bodies import GOOD_PR
from support.github import REPOSITORY
from support.in_process import run_in_process
from support.project import Project
from support.pull_requests import build_user

NULL_SHA = "0" * 40
TICKET_COMMENT = "# Works around #4821.\nretries = 2\n"
# A policy whose hidden anchor has a name that no message contains by accident.
HIDDEN_ANCHOR = "Zanzibar"
TEMPLATE_FILES = {
    "anchorgate.toml": f"""
        [pr]
        template = "template.md"
        visible = [{{ heading = "Plan" }}]
        hidden = [{{ heading = "{HIDDEN_ANCHOR}" }}]
        resolves = "optional"
    """,
    "template.md": f"## Plan\n\nSay how.\n\n## {HIDDEN_ANCHOR}\n\nSay why.\n",
}
VALID_TEMPLATE_BODY = f"## Plan\n\nRetry twice.\n\n## {HIDDEN_ANCHOR}\n\nUploads fail.\n"
LOCKSTEP_FILES = {
    "anchorgate.toml": """
        [[lockstep]]
        spec = "openapi.yaml"
        pointer = "/components/schemas/Status/enum"
        source = "status.py"
        symbol = "STATUSES"
    """,
    "openapi.yaml": """
        openapi: 3.1.0
        info: {title: Orders, version: "1"}
        paths: {}
        components:
          schemas:
            Status:
              type: string
              enum: [open, paid]
    """,
    "status.py": 'STATUSES = ["open", "paid"]\n',
}


class Change:
    """Commits `base` to `main`, then `head` to the checked-out branch `feature`. Content None deletes a file."""

    def __init__(self, repo, base=None, head=None):
        self.repo = self.clone = repo
        self.summary_path = repo.path.parent / "summary.md"
        if base is None:
            base = {"anchorgate.toml": "[pr]\n[review]\n"}
        if head is None:
            head = {"upload.py": "retries = 2\n"}
        self.base = repo.commit(base)
        repo.run_git("checkout", "-q", "-b", "feature")
        self.commit_files(head)

    def commit_files(self, files):
        for name, content in files.items():
            if content is None:
                self.repo.run_git("rm", "-q", name)
        self.head = self.repo.commit({name: content for name, content in files.items() if content is not None})
        return self.head

    def advance_main(self, files):
        self.repo.run_git("checkout", "-q", "main")
        tip = self.repo.commit(files)
        self.repo.run_git("checkout", "-q", "feature")
        return tip

    def create_test_merge(self):
        """Check out the equivalent of GitHub's refs/pull/N/merge, and return its SHA."""
        self.repo.run_git("checkout", "-q", "-b", "test-merge", "main")
        self.repo.run_git("merge", "-q", "--no-ff", "-m", "Merge", "feature")
        return self.repo.run_git("rev-parse", "HEAD")

    def use_clone(self, *options):
        self.clone = Project(self.repo.path.parent / f"clone{len(list(self.repo.path.parent.iterdir()))}")
        self.clone.env = self.repo.env
        self.clone.run_git("clone", "-q", *options, self.repo.path.as_uri(), ".")

    def build_pull_request(self, body=GOOD_PR, author="writer", **fields):
        return {
            "number": 7,
            "body": body,
            "user": build_user(author),
            "labels": [],
            "draft": False,
            "base": {"ref": "main", "sha": self.base},
            "head": {"ref": "feature", "sha": self.head},
        } | fields

    def prepare_github_variables(self, name, payload):
        path = self.repo.path.parent / "event.json"
        if isinstance(payload, dict):
            payload = json.dumps({"repository": {"default_branch": "main"}} | payload).encode()
        path.write_bytes(payload)
        with suppress(FileNotFoundError):
            self.summary_path.unlink()
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(path),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_SERVER_URL": "https://github.com",
            "GITHUB_SHA": self.clone.run_git("rev-parse", "HEAD"),
            "GITHUB_STEP_SUMMARY": str(self.summary_path),
        }

    def run_github_event(self, name, payload, *arguments, format="json", env=None, cwd="."):
        variables = self.prepare_github_variables(name, payload) | (env or {})
        return run_in_process(self.clone, "ci", *_build_format_options(format), *arguments, env=variables, cwd=cwd)

    def run_pr_event(self, body=GOOD_PR, *arguments, event="pull_request", **options):
        return self.run_github_event(event, {"pull_request": self.build_pull_request(body)}, *arguments, **options)

    def run_review_event(self, review, *arguments, **options):
        payload = {"pull_request": self.build_pull_request(None), "review": review}
        return self.run_github_event("pull_request_review", payload, *arguments, **options)

    def run_push_event(self, before, branch="main", after=None):
        return self.run_github_event(
            "push", {"ref": f"refs/heads/{branch}", "before": before, "after": after or self.head}
        )

    def run_gitlab_pipeline(self, body=GOOD_PR, *arguments, format="json", **extra_variables):
        variables = {
            "GITLAB_CI": "true",
            "CI_COMMIT_SHA": self.head,
            "CI_DEFAULT_BRANCH": "main",
            "CI_PROJECT_ID": "31",
            "CI_MERGE_REQUEST_PROJECT_ID": "31",
            "CI_MERGE_REQUEST_IID": "7",
            "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": self.base,
            "CI_MERGE_REQUEST_DESCRIPTION": body[:2700],
            "CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED": str(len(body) > 2700).lower(),
        }
        return run_in_process(
            self.clone, "ci", *_build_format_options(format), *arguments, env=variables | extra_variables
        )

    @property
    def summary(self):
        return self.summary_path.read_text(encoding="utf-8")


def _build_format_options(output_format):
    if output_format is None:
        return []
    return ["--format", output_format]


def get_rule_ids(result):
    return [rule for rule, _, _ in result.findings]


def get_notes(result):
    return "\n".join(result.json["notes"])
