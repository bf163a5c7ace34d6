"""Extracts body requests from the GraphQL mutations of pull requests and reviews."""

import json
import re
from collections.abc import Mapping

from anchorgate.agent_hook.body_request import Action, BodyRequest, build_body_request
from anchorgate.agent_hook.shell.interpreter.unknown_value import create_unknown, is_fully_unknown

ACTION_BY_MUTATION: dict[str, Action] = {
    "createPullRequest": "create",
    "revertPullRequest": "create",
    "updatePullRequest": "edit",
    "addPullRequestReview": "review",
    "submitPullRequestReview": "review",
    "updatePullRequestReview": "edit_review",
}
STRING_PATTERN = r'"""(?s:.*?)(?:"""|\Z)|"(?:[^"\\]|\\.)*+"?'
MUTATION_NAME_PATTERN = re.compile(rf"\b({'|'.join(ACTION_BY_MUTATION)})\s*\(")
# Strings and comments match with an empty name, so a mutation name inside them is skipped.
MUTATION_PATTERN = re.compile(rf"{STRING_PATTERN}|#.*|{MUTATION_NAME_PATTERN.pattern}((?:{STRING_PATTERN}|[^)\"])*+)")
# Lists are skipped: they contain a review's inline comments, each with its own `body`.
ARGUMENT_PATTERN = re.compile(rf"\[(?:{STRING_PATTERN}|[^\]\"])*+|\b(\w+)\s*:\s*({STRING_PATTERN}|[^\s,{{}}\[\]]+)")


def extract_graphql_requests(fields: Mapping[str, object], command_line: str) -> list[BodyRequest]:
    """Return the requests in `fields["query"]`. If the query is unknown, search `command_line` for a mutation name."""
    query = str(fields.get("query", ""))
    variables = dict(fields)
    if isinstance(nested_variables := fields.get("variables"), dict):
        variables |= nested_variables
    if is_fully_unknown(query) and ("body" in variables or MUTATION_NAME_PATTERN.search(command_line)):
        return [BodyRequest("pr", query)]
    if query.lstrip().startswith(("query", "{")):
        return []
    requests = (
        build_body_request(ACTION_BY_MUTATION[mutation_name], _parse_input_fields(argument_text, variables))
        for mutation_name, argument_text in MUTATION_PATTERN.findall(query)
        if mutation_name
    )
    return [request for request in requests if request]


def _parse_input_fields(argument_text: str, variables: Mapping[str, object]) -> dict[str, object]:
    """Return the fields of a mutation's `input`, which is an object literal in `argument_text` or in `variables`."""
    fields: dict[str, object] = {}
    for name, value_text in ARGUMENT_PATTERN.findall(argument_text):
        if name != "input":
            fields[name] = _parse_value(value_text, variables)
            continue
        variable_name = value_text[1:]
        if isinstance(input_object := variables.get(variable_name), dict):
            fields |= input_object
        else:
            fields |= {key: variables.get(f"{variable_name}[{key}]") for key in ("body", "draft", "event")}
    return fields


def _parse_value(text: str, variables: Mapping[str, object]) -> object:
    if text.startswith("$"):
        return variables.get(text.removeprefix("$"))
    if text.startswith('"""'):
        # `inspect` is slow to import, and block strings are rare.
        from inspect import cleandoc  # noqa: PLC0415

        return cleandoc(text[3:-3])
    if not text.startswith('"'):
        return text
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return create_unknown("a string in the GraphQL query has an invalid escape sequence")
