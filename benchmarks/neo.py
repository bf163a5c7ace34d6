"""Eight bindings that have no drift in neo.mjs: three tool registries and five enums."""

SERVERS = ["file-system", "github-workflow", "gitlab-workflow", "knowledge-base", "memory-core", "neural-link"]

Binding = tuple[str, str, str, dict[str, str]]  # The server, pointer, source path and selector keys.


def get_spec_path(server: str) -> str:
    return f"ai/mcp/server/{server}/openapi.yaml"


def list_bound_specs() -> list[str]:
    return sorted({table["spec"] for table in _build_binding_tables()})


def render_neo_config() -> str:
    lines = []
    for table in _build_binding_tables():
        lines.append("[[lockstep]]\n")
        lines += (f'{key} = "{value}"\n' for key, value in table.items())
    return "".join(lines)


def _build_binding_tables() -> list[dict[str, str]]:
    def bind_registry(server: str, subdirectory: str = "") -> Binding:
        source = f"ai/mcp/server/{server}/{subdirectory}toolService.mjs"
        return server, "/paths/*/*/operationId", source, {"symbol": "serviceMapping", "take": "keys"}

    def bind_argument(server: str, path: str, name: str, service: str, **selector: str) -> Binding:
        schema_pointer = f"/paths/{path.replace('/', '~1')}/post/requestBody/content/application~1json/schema"
        return (
            server,
            f"{schema_pointer}/properties/{name}/enum",
            f"ai/services/{server}/{service}Service.mjs",
            selector,
        )

    github, memory, knowledge = "github-workflow", "memory-core", "knowledge-base"
    reviewers_path = "/pulls/{pr_number}/reviewers/manage"
    tiers_pointer = "/components/schemas/Memory/properties/trustTier/enum"
    states_selector = {"within": "signalStateTransition", "symbol": "validStates"}
    bindings = [
        bind_registry(github),
        bind_registry(memory),
        bind_registry("file-system", "services/"),
        bind_argument(github, reviewers_path, "action", "PullRequest", within="managePrReviewers", tested="action"),
        bind_argument(github, "/system/state/transition", "state", "AgentState", **states_selector),
        bind_argument(
            memory, "/mailbox/tasks/transition", "newState", "Mailbox", symbol="MailboxService.VALID_TASK_STATES"
        ),
        bind_argument(
            knowledge, "/db/data/manage", "action", "Database", within="manageKnowledgeBase", tested="action"
        ),
        (memory, tiers_pointer, "ai/graph/identityRoots.mjs", {"symbol": "TRUST_TIERS"}),
    ]
    return [
        {"spec": get_spec_path(server), "pointer": pointer, "source": source, **selector}
        for server, pointer, source, selector in bindings
    ]
