"""Pydantic's aliases, alias generators, and excluded and computed fields, in versions 1 and 2."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from anchorgate.gates.lockstep.evaluator.values import Constant, Unknown, get_string
from anchorgate.gates.lockstep.fields.model import (
    Field,
    NamingPolicy,
    UnreadableError,
    create_alias,
    evaluate_string,
    merge_directions,
)
from anchorgate.gates.lockstep.fields.type_readers.python_syntax import Expression, iter_assignments

Options = dict[str, Expression]

ALIAS_OPTION_PATTERN = re.compile(r"alias|exclude")
SNAKE_BOUNDARY_PATTERN = re.compile(r"(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z0-9])(?=[A-Z])|(?<=[a-z])(?=[0-9])|-")


class Attribute(NamedTuple):
    name: Expression
    settings: list[Expression]  # The `Annotated` metadata and the default, any of which may be a `Field(…)`.
    is_input_only: bool = False


def _to_pascal(name: str) -> str:
    return re.sub(r"(?<=[0-9A-Za-z])_(?=[0-9A-Z])", "", name.title())


def _to_camel(name: str) -> str:
    if re.fullmatch(r"[a-z][A-Za-z0-9]*", name) and not re.search(r"\d[a-z]", name):
        return name
    return re.sub(r"^_*[A-Z]", lambda match: match[0].lower(), _to_pascal(name))


ALIAS_GENERATORS: dict[str, Callable[[str], str]] = {
    "to_camel": _to_camel,
    "to_lower_camel": _to_camel,
    "to_pascal": _to_pascal,
    "to_snake": lambda name: SNAKE_BOUNDARY_PATTERN.sub("_", name).lower(),
    "upper": str.upper,
    "lower": str.lower,
}


def read_model(classes: list[Expression], attributes: list[Attribute]) -> list[Field]:
    """Return the fields of a model with `attributes`, whose method resolution order is `classes`."""
    config: Options = {}
    for class_definition in reversed(classes):
        config |= _read_config(class_definition)
    generator = config.get("alias_generator")
    input_policy, output_policy = (_read_policy(generator, key) for key in ("validation_alias", "serialization_alias"))
    if generator is None or generator.resolve().library_name != "AliasGenerator":
        input_policy = output_policy
    configured_fields = config["fields"].read_options() if "fields" in config else {}
    fields = []
    for name, settings, is_input_only in attributes:
        options = _read_configured_field(configured_fields.get(name.text)) | _merge_field_options(settings)
        input_field = _create_field(name, options, "validation_alias", input_policy)
        output_field = _create_field(name, options, "serialization_alias", output_policy)
        fields += merge_directions(input_field, None if is_input_only or _is_excluded(options) else output_field)
        if (choices := options.get("validation_alias")) and choices.library_name == "AliasChoices":
            fields += (create_alias(_read_alias(choice), choice.node) for choice in choices.select("arguments/*"))
    for name, options in _iter_computed_fields(classes):
        fields += merge_directions(None, _create_field(name, options, "alias", output_policy))
    return fields


def _read_config(class_definition: Expression) -> Options:
    config = class_definition.index_keywords()
    for decorator in class_definition.list_decorators():
        config |= decorator.index_keywords()
        arguments = decorator.select("arguments/call") + decorator.select("arguments/identifier")
        for argument in filter(None, (config.pop("config", None), *arguments)):
            config |= argument.read_options()
    for name, assignment in iter_assignments(class_definition):
        if name.text in ("model_config", "__pydantic_config__"):
            for value in assignment.select("right"):
                config |= value.read_options()
    for nested_class in class_definition.select("body/class_definition"):
        if nested_class.select("name")[0].text == "Config":
            config |= _read_config_class(nested_class)
    return config


def _read_config_class(config_class: Expression) -> Options:
    config: Options = {}
    for base in reversed(config_class.select("superclasses/*")):
        if base.resolve().node.type == "class_definition":
            config |= _read_config_class(base.resolve())
        elif not base.library_name:
            raise UnreadableError(base.node, "is not a class of the repository")
    for name, assignment in iter_assignments(config_class):
        for value in assignment.select("right"):
            config[name.text] = value
    return config | {method.select("name")[0].text: method for method in config_class.select("body/*/definition")}


def _read_configured_field(entry: Expression | None) -> Options:
    """Return the options in an entry of Pydantic 1's `Config.fields`, which is an alias or a dictionary."""
    if entry is None:
        return {}
    return entry.read_options() if entry.resolve().node.type == "dictionary" else {"alias": entry}


def _merge_field_options(settings: list[Expression]) -> Options:
    options: Options = {}
    for call in settings:
        if call.node.type != "call":
            continue
        if call.library_name == "Field":
            options |= call.index_keywords()
            continue
        function = call.select("function")[0].resolve()
        may_wrap_field = "Field" in function.text and function.node.type != "class_definition"
        if may_wrap_field and ALIAS_OPTION_PATTERN.search(function.text + call.text):
            raise UnreadableError(call.node, "computes the field's options at run time")
    return {key: value for key, value in options.items() if value.node.type != "none"}


def _create_field(name: Expression, options: Options, alias_key: str, policy: NamingPolicy | None) -> Field:
    alias = options.get(alias_key) or options.get("alias")
    is_overridden = policy is not None and "alias_priority" in options and options["alias_priority"].text == "1"
    if alias is None or is_overridden:
        return Field(name.text, name.node, policy=policy)
    return Field(_read_alias(alias), name.node, is_renamed=True)


def _read_alias(alias: Expression) -> str:
    """Return the string `alias`, the first of its choices, or the first key of its path."""
    while alias.library_name in ("AliasChoices", "AliasPath") and alias.select("arguments/0"):
        alias = alias.select("arguments/0")[0]
    return evaluate_string(*alias)


def _is_excluded(options: Options) -> bool:
    exclude = options.get("exclude")
    # In Pydantic 1, a collection excludes parts of the value.
    if exclude is None or exclude.node.type in ("set", "dictionary"):
        return False
    value = exclude.evaluator.evaluate(exclude.node)
    if not isinstance(value, Constant):
        raise UnreadableError(exclude.node, "is computed at run time")
    return bool(value.value)


def _iter_computed_fields(classes: list[Expression]) -> Iterator[tuple[Expression, Options]]:
    names = set()
    for method in (method for definition in classes for method in definition.select("body/*/definition")):
        name = method.select("name")[0]
        for decorator in method.list_decorators():
            if decorator.library_name == "computed_field" and name.text not in names:
                names.add(name.text)
                yield name, decorator.index_keywords()


def _read_policy(generator: Expression | None, alias_key: str) -> NamingPolicy | None:
    """Return the policy of `generator`. `alias_key` selects one direction of an `AliasGenerator`."""
    if generator is None or generator.node.type == "none":
        return None
    function = generator.resolve()
    if function.library_name == "AliasGenerator":
        options = function.index_keywords()
        positional = [item for item in function.select("arguments/0") if item.node.type != "keyword_argument"]
        return _read_policy(options.get(alias_key) or options.get("alias") or next(iter(positional), None), alias_key)
    if function.library_name == "to_camel" and re.search(rb"pydantic(\.v1)?\.utils", function.evaluator.source.content):
        return NamingPolicy(_to_pascal)  # Its meaning in Pydantic 1.
    if function.library_name in ALIAS_GENERATORS:
        return NamingPolicy(ALIAS_GENERATORS[function.library_name])
    if _call_generator(function, "name") is None:
        return NamingPolicy(Unknown(generator.node, "is an alias generator that cannot be evaluated"))
    return NamingPolicy(partial(_require_generated_name, function))


def _call_generator(function: Expression, name: str) -> str | None:
    """Return the result of a `function` that is a single constant expression of its parameter, or None."""
    evaluator, node = function
    parameters = function.select("parameters/-1/identifier|parameters/-1")
    if not parameters:
        return None
    variables = {parameters[0].text: Constant(name, node)}
    return get_string(evaluator.evaluate_with_variables(variables, evaluator.find_return_expression(node)))


def _require_generated_name(function: Expression, name: str) -> str:
    alias = _call_generator(function, name)
    if alias is None:
        raise UnreadableError(function.node, "is an alias generator that cannot be evaluated")
    return alias
