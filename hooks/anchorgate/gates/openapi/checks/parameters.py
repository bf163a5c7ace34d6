"""Checks of the combination of parameters that an operation takes."""

from collections.abc import Iterator

from anchorgate.core.messages import format_value, join_words
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.path_items import Parameter, get_parameters
from anchorgate.parsers.openapi.spec import Spec

# For each version: a location that allows only one parameter, and the location that such a parameter excludes.
EXCLUSIVE_LOCATIONS = {"2.0": ("body", "formData"), "3.2": ("querystring", "query")}
FORM_MEDIA_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")


@register_check
def check_duplicate_parameters(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report each parameter that has the name and location of an earlier one in the same list."""
    for parent in (*spec.objects["path-item"], *spec.objects["operation"]):
        first_parameter_by_key: dict[tuple[str, str], Parameter] = {}
        for parameter in get_parameters(spec, parent).parameters:
            first_parameter = first_parameter_by_key.setdefault(parameter.unique_key, parameter)
            if first_parameter is parameter:
                continue
            yield Violation(
                rules.DUPLICATE_PARAMETER,
                f"duplicate {parameter.location} parameter {format_value(first_parameter.name)}",
                parameter.node,
                related=[(first_parameter.node, "first listed here")],
                # Header names are case-insensitive in HTTP, but case-sensitive in the specification.
                is_warning=first_parameter.name != parameter.name,
            )


@register_check
def check_conflicting_parameters(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report parameters that cannot be sent in one request, which has one body and one query string."""
    if spec.version not in EXCLUSIVE_LOCATIONS:
        return
    locations = EXCLUSIVE_LOCATIONS[spec.version]
    for parent in (*spec.objects["path-item"], *spec.objects["operation"]):
        yield from _check_exclusive_locations(get_parameters(spec, parent).parameters, *locations)
    for path_item in spec.path_items:
        shared_parameters = get_parameters(spec, path_item.parameters_parent).parameters
        for operation in path_item.operations:
            parameters = [*shared_parameters, *get_parameters(spec, operation).parameters]
            if shared_parameters:
                yield from _check_exclusive_locations(parameters, *locations)
            if spec.version == "2.0":
                yield from _check_file_media_type(spec, operation, parameters)


def _check_exclusive_locations(
    parameters: list[Parameter], exclusive_location: str, excluded_location: str
) -> Iterator[Violation]:
    """Report the first conflict in `parameters`, where a later parameter overrides one with the same key."""
    locations = (exclusive_location, excluded_location)
    parameters_by_key = {parameter.unique_key: parameter for parameter in parameters if parameter.location in locations}
    if not parameters_by_key:
        return
    first_parameter, *other_parameters = parameters_by_key.values()
    for parameter in other_parameters:
        if exclusive_location in (first_parameter.location, parameter.location):
            message = (
                f"a {parameter.location} parameter cannot be combined with "
                f"{first_parameter.location} parameter {format_value(first_parameter.name)}"
            )
            related = [(first_parameter.node, "conflicting parameter")]
            yield Violation(rules.CONFLICTING_PARAMETERS, message, parameter.node, related=related)
            return


def _check_file_media_type(spec: Spec, operation: DocumentNode, parameters: list[Parameter]) -> Iterator[Violation]:
    """Report `operation` if it has a file parameter, and `consumes` lists no form media type."""
    file_parameter = next(filter(_is_file_parameter, parameters), None)
    media_types = operation.get_value("consumes", spec.root.get_value("consumes", []))
    if file_parameter is None or not isinstance(media_types, list):
        return
    if any(str(media_type).lower().startswith(FORM_MEDIA_TYPES) for media_type in media_types):
        return
    key: Pointer = ()
    if "consumes" in operation.value:
        key = ("consumes",)
    yield Violation(
        rules.CONFLICTING_PARAMETERS,
        f'a file parameter requires {join_words(FORM_MEDIA_TYPES)} in "consumes"',
        operation,
        key=key,
        related=[(file_parameter.node, "file parameter")],
        missing_fields=get_field_ids("consumes", operation.value, spec.root.value),
    )


def _is_file_parameter(parameter: Parameter) -> bool:
    return parameter.location == "formData" and parameter.definition.value.get("type") == "file"
