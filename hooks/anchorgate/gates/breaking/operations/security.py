"""Compares the credentials that two operations accept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from anchorgate.core.messages import format_value, join_words
from anchorgate.gates.breaking.comparison import Change, Pair
from anchorgate.gates.breaking.operations.operation import Operation
from anchorgate.gates.breaking.operations.parameters import Parameter, ParameterKey, collect_parameters
from anchorgate.gates.breaking.schemas.keywords import describe_edit
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec

Requirement = dict[str, frozenset[str]]  # The scopes of each scheme, all of which a request needs.

URL_FIELDS = ("authorizationUrl", "tokenUrl", "refreshUrl", "deviceAuthorizationUrl", "openIdConnectUrl")
FLOW_NAMES = ("implicit", "password", "clientCredentials", "authorizationCode", "deviceAuthorization")
SWAGGER_FLOW_NAMES = {"application": "clientCredentials", "accessCode": "authorizationCode"}


class Scheme(NamedTuple):
    node: DocumentNode
    credential: str  # What a client sends, such as `header x-api-key`.
    flows: dict[str, DocumentNode]  # The OAuth flows by name. A scheme's own URLs have the name "".


class SecurityComparer:
    def __init__(self, old_spec: Spec, new_spec: Spec) -> None:
        self._old_schemes = _collect_schemes(old_spec)
        self._new_schemes = _collect_schemes(new_spec)

    def compare_security(self, operations: Pair[Operation]) -> Iterator[Change]:
        """Report credentials that no longer suffice. `operations.is_sent` is the direction of the request."""
        nodes = operations.map_items(_find_security_node)
        requirements = nodes.map_items(_parse_requirements)
        for source in requirements.source:
            pairs = (requirements.create_pair(source, target) for target in requirements.target)
            if satisfied_pair := next(filter(partial(self._is_satisfied, operations), pairs), None):
                yield from self._compare_flows(satisfied_pair)
            else:
                yield self._find_edited_scheme(source, requirements) or _report_requirements(operations, nodes)

    def omit_api_keys(
        self, operations: Pair[Operation], parameters: Pair[dict[ParameterKey, Parameter]]
    ) -> Pair[dict[ParameterKey, Parameter]]:
        """Return `parameters` without those that the other version declares only as an `apiKey` scheme."""
        schemes = Pair(self._old_schemes, self._new_schemes, operations.is_sent)
        accepted_credentials = set().union(*_list_credentials(operations.target, schemes.target))
        sent_credentials = set.intersection(*_list_credentials(operations.source, schemes.source))
        return parameters.create_pair(
            _omit_credentials(parameters.source, parameters.target, accepted_credentials),
            _omit_credentials(parameters.target, parameters.source, sent_credentials),
        )

    def _is_satisfied(self, operations: Pair[Operation], requirements: Pair[Requirement]) -> bool:
        """Return whether the credentials for the source requirement suffice for the target requirement."""
        return all(
            any(
                scopes <= source_scopes and self._is_same_scheme(requirements.create_pair(source_name, name))
                for source_name, source_scopes in requirements.source.items()
            )
            or (not scopes and self._is_required_parameter(operations, name))
            for name, scopes in requirements.target.items()
        )

    def _is_required_parameter(self, operations: Pair[Operation], scheme_name: str) -> bool:
        """Return whether the source operation requires the key of the target's scheme `scheme_name` as a parameter."""
        scheme = Pair(self._old_schemes, self._new_schemes, operations.is_sent).target.get(scheme_name)
        return scheme is not None and any(
            parameter.is_required and _describe_api_key(parameter.location, parameter.name) == scheme.credential
            for parameter in collect_parameters(operations.source).values()
        )

    def _is_same_scheme(self, names: Pair[str]) -> bool:
        old, new = self._old_schemes.get(names.old), self._new_schemes.get(names.new)
        if old is None or new is None:
            return names.old == names.new
        if old.credential != new.credential:
            return False
        # Two OAuth schemes are the same only by name or by their URLs, unless one replaces the other.
        is_renamed = names.old not in self._new_schemes and names.new not in self._old_schemes
        return names.old == names.new or is_renamed or not any(_iter_flow_changes(old, new))

    def _compare_flows(self, requirements: Pair[Requirement]) -> Iterator[Change]:
        for old_name in requirements.old.keys() & self._old_schemes.keys():
            for new_name in requirements.new.keys() & self._new_schemes.keys():
                if self._is_same_scheme(Pair(old_name, new_name, requirements.is_sent)):
                    yield from _iter_flow_changes(self._old_schemes[old_name], self._new_schemes[new_name])

    def _find_edited_scheme(self, source: Requirement, requirements: Pair[list[Requirement]]) -> Change | None:
        """Return the edit to the definition of one of the schemes of `source` that both versions use."""
        for name in source:
            old, new = self._old_schemes.get(name), self._new_schemes.get(name)
            if old and new and old.credential != new.credential and any(name in other for other in requirements.target):
                edited_keys = (key for key in ("type", "in", "name", "scheme") if key in new.node.value)
                key = next((key for key in edited_keys if new.node.value[key] != old.node.value.get(key)), None)
                message = describe_edit("the credential", old.credential, new.credential)
                return Change("error", "credential", message, old.node, new.node.get_child(key) if key else new.node)
        return None


def _list_credentials(operation: Operation, schemes: dict[str, Scheme]) -> list[set[str]]:
    """Return the credentials of each security alternative of `operation`."""
    requirements = _parse_requirements(_find_security_node(operation))
    return [{schemes[name].credential for name in requirement if name in schemes} for requirement in requirements]


def _omit_credentials(
    parameters: dict[ParameterKey, Parameter], other_parameters: dict[ParameterKey, Parameter], credentials: set[str]
) -> dict[ParameterKey, Parameter]:
    return {
        key: parameter
        for key, parameter in parameters.items()
        if key in other_parameters or _describe_api_key(parameter.location, parameter.name) not in credentials
    }


def _report_requirements(operations: Pair[Operation], nodes: Pair[DocumentNode | None]) -> Change:
    texts = nodes.map_items(lambda node: _format_requirements(_parse_requirements(node)))
    message = describe_edit("security", texts.old, texts.new)
    old, new = nodes.old or operations.old.node, nodes.new or operations.new.node
    if "security" in operations.old.node.value and "security" not in operations.new.node.value:
        new = operations.new.node  # The edit removed the operation's override.
    return Change("error", "security", message, old, new)


def _find_security_node(operation: Operation) -> DocumentNode | None:
    """The root's `security` describes requests to the API, so webhooks and callbacks do not inherit it."""
    if operation.kind == "path" or operation.node.get("security", list) is not None:
        return operation.find_inherited("security", list)
    return None


def _parse_requirements(node: DocumentNode | None) -> list[Requirement]:
    """Return the alternatives in the `security` list `node`. An empty requirement allows anonymous requests."""
    items = [item for item in node.value if isinstance(item, dict)] if node else []
    return [{name: _parse_scopes(scopes) for name, scopes in item.items()} for item in items] or [{}]


def _parse_scopes(scopes: object) -> frozenset[str]:
    return frozenset(map(str, scopes if isinstance(scopes, list) else ()))


def _format_requirements(requirements: list[Requirement]) -> str:
    def format_scheme(name: str, scopes: frozenset[str]) -> str:
        return f"{name} ({', '.join(sorted(scopes))})" if scopes else name

    texts = (" + ".join(map(format_scheme, requirement, requirement.values())) for requirement in requirements)
    return join_words(text or "none" for text in texts)


def _iter_flow_changes(old: Scheme, new: Scheme) -> Iterator[Change]:
    for name, old_flow in old.flows.items():
        new_flow = new.flows.get(name)
        if new_flow is None:
            yield Change("error", f"flow {name}", f"OAuth flow {name} was removed", old_flow, new.node, is_removal=True)
            continue
        for field in filter(old_flow.value.__contains__, URL_FIELDS):
            old_url, new_url = old_flow.value[field], new_flow.value.get(field)
            if new_url != old_url:
                new_text = None if new_url is None else format_value(new_url)
                message = describe_edit(f"{name} {field}".strip(), format_value(old_url), new_text)
                new_node = new_flow if new_url is None else new_flow.get_child(field)
                yield Change("warning", "url", message, old_flow.get_child(field), new_node)


def _collect_schemes(spec: Spec) -> dict[str, Scheme]:
    nodes = spec.root.get_map_items("securityDefinitions")
    for components in spec.objects["components"]:
        nodes |= components.get_map_items("securitySchemes")
    definitions = {name: spec.resolve_node(node) for name, node in nodes.items()}
    return {
        name: Scheme(node, _describe_credential(node), _collect_flows(node))
        for name, node in definitions.items()
        if node
    }


def _describe_credential(scheme: DocumentNode) -> str:
    scheme_type = scheme.get("type", str) or "unknown"
    if scheme_type == "apiKey":
        return _describe_api_key(scheme.get("in", str), scheme.get("name", str) or "")
    if scheme_type in ("http", "basic"):
        return f"HTTP {(scheme.get('scheme', str) or 'basic').lower()}"
    return scheme_type


def _describe_api_key(location: str | None, name: str) -> str:
    return f"{location} {name.lower() if location == 'header' else name}"


def _collect_flows(scheme: DocumentNode) -> dict[str, DocumentNode]:
    if scheme.get("type", str) != "oauth2":
        return {"": scheme}
    if swagger_flow := scheme.get("flow", str):
        return {SWAGGER_FLOW_NAMES.get(swagger_flow, swagger_flow): scheme}
    return {name: flow for name, flow in scheme.get_map_items("flows").items() if name in FLOW_NAMES}
