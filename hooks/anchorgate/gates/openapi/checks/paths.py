"""Checks of path templates and their parameters."""

from collections.abc import Iterator

from anchorgate.core.messages import find_closest_match, format_value
from anchorgate.core.patterns import compile_lazily
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.path_items import Parameter, PathItem, get_parameters
from anchorgate.parsers.openapi.spec import Spec

TEMPLATE_VARIABLE = compile_lazily(r"\{([^{}]+)\}")
PARAMETER_LOCATIONS = ("path", "query", "header", "cookie", "querystring", "body", "formData")
MAX_SUGGESTION_CANDIDATE_COUNT = 20


@register_check
def check_path_syntax(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a path that has a stray brace, a query string, a fragment or a duplicate variable."""
    for path_item in spec.path_items:
        path = path_item.path
        if path is None:
            continue
        variables = TEMPLATE_VARIABLE.findall(path)
        literal_text = TEMPLATE_VARIABLE.sub("", path)
        is_warning = False
        if "{}" in path:
            message = 'path has "{}" without a parameter name'
        elif has_stray_brace(path):
            message = "path has an unmatched brace"
        elif "?" in literal_text:
            message = 'path has a query string; declare parameters with "in: query" instead'
        elif "#" in literal_text:
            message = 'path has a fragment; clients do not send the text after "#"'
            is_warning = spec.version != "3.2"
        elif len(set(variables)) < len(variables):
            message = "path has a duplicate parameter name"
            is_warning = spec.version != "3.2"
        else:
            continue
        yield Violation(rules.INVALID_PATH, message, path_item.node, is_warning=is_warning)


@register_check
def check_equivalent_paths(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each path that differs from an earlier one only in the names of its variables."""
    first_item_by_template: dict[str, PathItem] = {}
    for path_item in spec.path_items:
        if not path_item.path:
            continue
        first_item = first_item_by_template.setdefault(TEMPLATE_VARIABLE.sub("{}", path_item.path), path_item)
        if first_item is not path_item:
            message = f"path differs from {format_value(first_item.path)} only in parameter names; merge the two"
            related = [(first_item.node, "equivalent path")]
            yield Violation(rules.EQUIVALENT_PATHS, message, path_item.node, related=related)


@register_check
def check_path_parameters(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each path parameter without a template variable, and each template variable without a parameter."""
    for path_item in spec.path_items:
        if path_item.path is not None and not has_stray_brace(path_item.path):
            yield from _PathParameterChecker(spec, path_item, path_item.path).find_violations()


def has_stray_brace(template: str) -> bool:
    """Return whether `template` has a brace that is not part of a `{variable}`."""
    return not {"{", "}"}.isdisjoint(TEMPLATE_VARIABLE.sub("", template))


class _PathParameterChecker:
    """Compares the variables in `path` with the parameters of `path_item` and its operations."""

    def __init__(self, spec: Spec, path_item: PathItem, path: str) -> None:
        self._spec = spec
        self._path_item = path_item
        self._path = path
        self._variables = dict.fromkeys(TEMPLATE_VARIABLE.findall(path))
        self._violations: list[Violation] = []

    def find_violations(self) -> list[Violation]:
        operations = self._path_item.operations
        shared_names = self._check_parameters(self._path_item.parameters_parent)
        names_by_operation = [(operation, self._check_parameters(operation)) for operation in operations]
        if shared_names is None or not self._path_item.is_complete:
            return self._violations
        path_without_query = self._path.partition("?")[0]
        for variable in self._variables:
            if variable in shared_names or f"{{{variable}}}" not in path_without_query:
                continue
            affected_operations = [
                operation for operation, names in names_by_operation if names is not None and variable not in names
            ]
            if affected_operations:
                self._add_missing_parameter(variable, affected_operations)
        return self._violations

    def _check_parameters(self, parent: DocumentNode) -> set[str] | None:
        """Check the path parameters of `parent`. Return their names, or None if any parameter is unknown."""
        parameters, is_complete = get_parameters(self._spec, parent)
        path_parameters = [parameter for parameter in parameters if parameter.location == "path"]
        declared_names = {parameter.name for parameter in path_parameters}
        for parameter in path_parameters:
            if parameter.name in self._variables:
                self._check_required_flag(parameter.definition)
                continue
            suggestion = self._suggest_variable(parameter.name, declared_names)
            if suggestion:  # A misspelled parameter is not also reported as missing.
                declared_names.add(suggestion)
            self._add_unused_parameter(parameter, suggestion)
        if is_complete and all(parameter.location in PARAMETER_LOCATIONS for parameter in parameters):
            return declared_names
        return None

    def _check_required_flag(self, definition: DocumentNode) -> None:
        """From 3.1, the meta-schema enforces `required: true` with `schema`, but not with `content`."""
        if self._spec.has_json_schema and "content" in definition.value and not definition.value.get("required"):
            message = 'a path parameter must have "required: true"'
            self._violations.append(Violation(rules.PATH_PARAMETER, message, definition))

    def _suggest_variable(self, parameter_name: str, declared_names: set[str]) -> str | None:
        candidates = [variable for variable in self._variables if variable not in declared_names]
        if len(candidates) == 1:
            return str(candidates[0])
        return find_closest_match(parameter_name, candidates[:MAX_SUGGESTION_CANDIDATE_COUNT])

    def _add_unused_parameter(self, parameter: Parameter, suggestion: str | None) -> None:
        message = f"path parameter {format_value(parameter.name)} does not appear in {format_value(self._path)}"
        if suggestion:
            message += f"; did you mean {format_value(suggestion)}?"
        key = "name"
        related = [(self._path_item.node, "path template")]
        if parameter.node is not parameter.definition:
            key = "$ref"
            related.append((parameter.definition.get_child("name"), "name declared here"))
        self._violations.append(Violation(rules.PATH_PARAMETER, message, parameter.node, key=(key,), related=related))

    def _add_missing_parameter(self, name: str, operations: list[DocumentNode]) -> None:
        """Report at the path item if all of its operations lack the parameter, or else at each of `operations`."""
        path_item = self._path_item
        parents = (*path_item.reference_chain, *operations)
        violation = Violation(
            rules.PATH_PARAMETER,
            f'missing parameter {format_value(name)} with "in: path"',
            path_item.node,
            missing_fields=get_field_ids("parameters", *(parent.value for parent in parents)),
        )
        if len(operations) == len(path_item.operations):
            related = [(operation, "not declared by this operation") for operation in operations]
            self._violations.append(violation._replace(related=related))
            return
        for operation in operations:
            self._violations.append(violation._replace(node=operation, related=[(path_item.node, "path template")]))
