"""Checks of server URLs and variables."""

from collections.abc import Iterator
from typing import Any

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi import rules
from anchorgate.gates.openapi.checks.paths import TEMPLATE_VARIABLE, has_stray_brace
from anchorgate.gates.openapi.config import OpenApiConfig
from anchorgate.gates.openapi.registry import register_check
from anchorgate.gates.openapi.violation import Violation, get_field_ids
from anchorgate.parsers.data.references import DocumentNode
from anchorgate.parsers.openapi.spec import Spec


@register_check
def check_server_urls(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report a server URL that is not a template to which a path can be appended. Before 3.2 it is a warning."""
    for server in spec.objects["server"]:
        url = server.get("url", str) or ""
        variables = TEMPLATE_VARIABLE.findall(url)
        literal_text = TEMPLATE_VARIABLE.sub("", url)
        if has_stray_brace(url):
            message = "URL has a brace that is not part of a {variable}"
        elif "?" in literal_text or "#" in literal_text:
            message = "URL has a query string or fragment, so a path cannot be appended"
        elif len(set(variables)) < len(variables) and spec.version == "3.2":
            message = "URL has a duplicate variable"
        else:
            continue
        yield Violation(rules.INVALID_VALUE, message, server.get_child("url"), is_warning=spec.version != "3.2")


@register_check
def check_server_variables(spec: Spec, config: OpenApiConfig) -> Iterator[Violation]:
    """Report server variables that are undefined or unused, or whose default is not in their enum."""
    for server in spec.objects["server"]:
        url = server.get("url", str)
        variables = server.get_value("variables", {})
        if url is None or not isinstance(variables, dict):
            continue
        yield from _check_variable_names(server, url, variables)
        for variable in server.get_map_items("variables").values():
            yield from _check_variable_enum(spec, variable)


def _check_variable_names(server: DocumentNode, url: str, variables: dict[str, Any]) -> Iterator[Violation]:
    used_names = dict.fromkeys(TEMPLATE_VARIABLE.findall(url))
    unused_names = [name for name in variables if name not in used_names]
    undefined_names = [name for name in used_names if name not in variables]
    for name in undefined_names:
        yield Violation(
            rules.SERVER_VARIABLE,
            f'URL variable {{{name}}} is not in "variables"',
            server,
            key=("url",),
            suggestion_input=(name, unused_names),
            missing_fields=get_field_ids("variables", server.value),
        )
    if undefined_names:  # An unused name may be the misspelling of an undefined one.
        return
    for name in unused_names:
        message = f"variable {format_value(name)} is not used in the URL"
        yield Violation(rules.IGNORED_FIELD, message, server, key=("variables", name))


def _check_variable_enum(spec: Spec, variable: DocumentNode) -> Iterator[Violation]:
    """In 3.0 these constraints are recommendations. From 3.1 the meta-schema rejects an empty enum."""
    enum = variable.get("enum", list)
    default = variable.get("default", str)
    if enum == [] and not spec.has_json_schema:
        yield Violation(rules.SERVER_VARIABLE, "enum is empty", variable, key=("enum",), is_warning=True)
    if not enum or default is None:
        return
    allowed_values = list(map(str, enum))
    if default not in allowed_values:
        yield Violation(
            rules.SERVER_VARIABLE,
            f"default {format_value(default)} is not in the enum",
            variable,
            key=("default",),
            suggestion_input=(default, allowed_values),
            is_warning=not spec.has_json_schema,
        )
