"""The read-only MCP tools: `get_template`, `check_body` and `preflight`."""

from anchorgate.core.report import Report
from anchorgate.gates.body.defaults import DEFAULT_POLICIES
from anchorgate.gates.body.diff_loader import create_branch_diff
from anchorgate.gates.body.metadata import BODY_PATHS, BodyMetadata
from anchorgate.gates.body.policy import BodyPolicy
from anchorgate.gates.body.runner import load_body_checker
from anchorgate.gates.body.template_loader import load_template_text
from anchorgate.github.client import JsonObject
from anchorgate.mcp_server.preflight_process import merge_reports, run_preflight_command, truncate_findings
from anchorgate.mcp_server.tool import Tool, ToolArguments, define_enum_parameter, define_parameter
from anchorgate.mcp_server.workspace import Workspace
from anchorgate.reporters.json import serialize_report

KIND_PARAMETER = define_enum_parameter(list(DEFAULT_POLICIES), "The body kind: a pull request description or a review.")
STATE_PARAMETER = define_enum_parameter(["APPROVED", "REQUEST_CHANGES", "COMMENT"], "The review state.")
METADATA_PARAMETERS = {
    "state": STATE_PARAMETER,
    "author": define_parameter("string", "The login of the body's author, for a policy that skips some authors."),
    "labels": define_parameter("array", "The pull request's labels."),
    "draft": define_parameter("boolean", "Whether the pull request is a draft."),
}


def check_body(workspace: Workspace, arguments: ToolArguments) -> JsonObject:
    """Return the JSON report for the `body` argument."""
    arguments.validate_all()
    kind = arguments.get("kind")
    config = workspace.load_config()
    # A reviewer's working tree need not have the change under review.
    diff = create_branch_diff(config) if kind == "pr" else None
    metadata = _build_metadata(arguments, kind)
    report = load_body_checker(config, kind).check_body(arguments.get("body"), BODY_PATHS[kind], metadata, diff)
    return truncate_findings(serialize_report(report))


def get_template(workspace: Workspace, arguments: ToolArguments) -> JsonObject:
    """Return the template of the `kind` argument's policy and of each of its variants."""
    arguments.validate_all()
    kind = arguments.get("kind")
    config = workspace.load_config()
    base_policy = load_body_checker(config, kind).policy

    def serialize_template(policy: BodyPolicy) -> JsonObject:
        return {"template": load_template_text(policy, config), "path": policy.template, "skill": policy.skill}

    variants = [_serialize_selectors(variant) | serialize_template(variant) for variant in base_policy.variants]
    return {"kind": kind, **serialize_template(base_policy), "variants": variants}


def run_preflight(workspace: Workspace, arguments: ToolArguments) -> JsonObject:
    """Return one JSON report for the file gates and the `pr_body` and `review_body` arguments."""
    arguments.validate_all()
    config = workspace.load_config()
    body_report = Report()
    diff = create_branch_diff(config, arguments.get("base"), from_index=arguments.get("staged", False))
    for kind in DEFAULT_POLICIES:
        body = arguments.get(f"{kind}_body")
        if body is None:
            continue
        checker = load_body_checker(config, kind)
        with body_report.catch_errors():
            body_report.merge(checker.check_body(body, BODY_PATHS[kind], _build_metadata(arguments, kind), diff))
    file_report = run_preflight_command(workspace, _build_preflight_arguments(workspace, arguments))
    return truncate_findings(merge_reports(serialize_report(body_report), file_report))


def _serialize_selectors(variant: BodyPolicy) -> JsonObject:
    selectors = {"when": variant.when, "when_authors": variant.when_authors, "when_labels": variant.when_labels}
    return {key: value for key, value in selectors.items() if value}


def _build_preflight_arguments(workspace: Workspace, arguments: ToolArguments) -> list[str]:
    value_by_option = {"config": workspace.config_path, "base": arguments.get("base")}
    options = [f"--{name}={value}" for name, value in value_by_option.items() if value is not None]
    if not arguments.get("all") and (pr_body := arguments.get("pr_body")):
        options.append(f"--pr-text={pr_body}")
    flags = [f"--{name}" for name in ("staged", "all") if arguments.get(name)]
    return ["--redact-errors", *options, *flags, "--", *arguments.get("files", ())]


def _build_metadata(arguments: ToolArguments, kind: str) -> BodyMetadata:
    metadata = BodyMetadata(
        author=arguments.get("author"),
        labels=tuple(arguments.get("labels", ())),
        is_draft=arguments.get("draft", False),
    )
    if kind == "review":
        return metadata._replace(state=arguments.get("state"))
    return metadata


TOOLS = (
    Tool(
        "get_template",
        "Returns this repository's template for a pull request description or a review. Read it before you write one.",
        {"kind": KIND_PARAMETER},
        ("kind",),
        get_template,
    ),
    Tool(
        "check_body",
        "Checks a pull request description or a review against this repository's policy. Posts nothing.",
        {
            "kind": KIND_PARAMETER,
            "body": define_parameter("string", "The Markdown text, not a file name."),
            **METADATA_PARAMETERS,
        },
        ("kind", "body"),
        check_body,
    ),
    Tool(
        "preflight",
        "Runs every gate on this branch's changes, committed or not: OpenAPI specs, enums against source code, "
        "ticket references in comments, and any body that you pass. Posts nothing.",
        {
            "files": define_parameter(
                "array", "Check these files or directories in full, instead of the branch's changes."
            ),
            "base": define_parameter("string", "Check the changes since the merge base with this ref."),
            "staged": define_parameter("boolean", "Check the staged files."),
            "all": define_parameter("boolean", "Check every file."),
            "pr_body": define_parameter("string", "The Markdown text of a pull request description."),
            "review_body": define_parameter("string", "The Markdown text of a review."),
            **METADATA_PARAMETERS,
        },
        (),
        run_preflight,
    ),
)
