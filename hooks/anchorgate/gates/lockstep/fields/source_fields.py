"""Reads the source side of a field binding: the serialized names of a type, or the parameter names of a function."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Location, RelatedLocation
from anchorgate.core.messages import MAX_VALUE_LENGTH, format_value
from anchorgate.gates.lockstep import rules
from anchorgate.gates.lockstep.case_conversion import CASE_CONVERTERS
from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.evaluator.evaluator import ConstantEvaluator
from anchorgate.gates.lockstep.evaluator.repository import Repository
from anchorgate.gates.lockstep.evaluator.symbols import find_function, find_symbol
from anchorgate.gates.lockstep.evaluator.values import Unknown
from anchorgate.gates.lockstep.fields.model import Field, UnreadableError
from anchorgate.gates.lockstep.fields.spec_fields import SpecFields
from anchorgate.gates.lockstep.value_set import BindingError, LocatedValue, ValueSet

if TYPE_CHECKING:
    from anchorgate.parsers.openapi.directions import Uses

# Each is named after a language's `evaluator_module`. A module of `type_readers` defines `read_fields`, and may define
# `CASE_CONVERTERS`. A module of `parameter_readers` defines `read_parameters`.
TYPE_MODULES = ("csharp", "go", "java", "javascript", "kotlin", "python", "rust")
HANDLER_MODULES = ("javascript", "python")
SETTING_MESSAGE = "this serializer setting determines the names; if it does not apply, set `case`"
DEFAULT_HINT = "bind a type whose fields are all declared in the repository, or remove the binding"
WILDCARD_HINT = (
    'declare each field; to check only that the declared ones cover the spec, set relation = "spec-in-source"'
)


def read_source_fields(
    binding: Binding, evaluator: ConstantEvaluator, spec: SpecFields, get_uses: Callable[[], "Uses"]
) -> ValueSet:
    """Return the names that `binding` selects in the source of `evaluator`, or raise `BindingError`.

    `get_uses` walks the whole spec, so it is called only if a field depends on the direction.
    """
    symbol, get_location = binding.symbol, evaluator.repository.get_location
    if symbol is None:
        raise CannotCheck('take = "fields" needs a symbol that names a type or a function', evaluator.source.path)
    package_name = "parameter_readers" if spec.is_operation else "type_readers"
    module = import_module(f"{__package__}.{package_name}.{evaluator.source.language.evaluator_module}")
    converters = {**CASE_CONVERTERS, **getattr(module, "CASE_CONVERTERS", {})}
    convert_case = converters[binding.case] if binding.case else None
    spec_names = spec.names
    try:
        if spec.is_operation:
            node = find_function(evaluator, ".".join(filter(None, (binding.within, symbol))))
            fields = module.read_parameters(evaluator, node, lambda name: (convert_case or str)(name) in spec_names)
            node = node.child_by_field_name("name") or node
        else:
            search_root = find_function(evaluator, binding.within) if binding.within else evaluator.source.root
            declaration = find_symbol(evaluator, symbol, search_root)
            node, fields = declaration.name, module.read_fields(evaluator, declaration)
        named_fields = [_apply_naming(field, convert_case, spec) for field in fields if not field.is_wildcard]
        named_fields = [field for field in named_fields if not field.is_optional or field.name in spec_names]
        named_fields = _select_direction(named_fields, spec, get_uses)
        if deserializer := next((field for field in named_fields if field.is_deserializer), None):
            raise UnreadableError(deserializer.node, "is a custom deserializer, and only requests use the schema")
        _check_wildcards(fields, spec_names.difference(field.name for field in named_fields), binding, spec)
    except UnreadableError as error:
        raise _create_binding_error(evaluator, symbol, error.unknown) from None
    items = [LocatedValue(field.name, partial(get_location, field.node)) for field in named_fields]
    settings = dict.fromkeys(field.policy.setting for field in named_fields if field.policy)
    related = tuple(RelatedLocation(setting, SETTING_MESSAGE) for setting in settings if setting)
    return ValueSet(symbol, items, partial(get_location, node), related=related)


def load_evaluator(repository: Repository, path: str, spec: SpecFields) -> ConstantEvaluator:
    """Return the evaluator of the source file `path`, or raise `BindingError` if its language has no reader."""
    module_names: tuple[str, ...] = TYPE_MODULES
    message = "fields are read only from C#, Go, Java, JavaScript, Kotlin, Python, Rust and TypeScript"
    if spec.is_operation:
        module_names = HANDLER_MODULES
        message = "an operation can be bound only to a JavaScript, TypeScript or Python function"
    source = repository.files.get(path)
    if source is None or source.language.evaluator_module not in module_names:
        raise BindingError(rules.UNREADABLE_VALUES.create_finding(message, Location(path), hint="remove the binding"))
    return repository.get_evaluator(source)


def _apply_naming(field: Field, convert_case: Callable[[str], str] | None, spec: SpecFields) -> Field:
    """Return `field` with its serialized name. `convert_case` replaces a policy that is global or unknown."""
    policy = field.policy
    is_replaceable = policy is not None and (policy.setting is not None or isinstance(policy.convert, Unknown))
    if field.is_renamed or (convert_case and is_replaceable):
        policy = None
    name = field._replace(policy=policy).get_serialized_name()
    if convert_case and not field.is_renamed:
        name = convert_case(name)
    # Header names are case-insensitive.
    name = next((header for header in spec.header_names if header.lower() == name.lower()), name)
    return field._replace(name=name, policy=policy)


def _select_direction(fields: list[Field], spec: SpecFields, get_uses: Callable[[], "Uses"]) -> list[Field]:
    """Return the fields that are serialized or, if only requests use the spec side, deserialized.

    A field of the other direction counts if the spec marks its property as `writeOnly` or `readOnly`. An alias counts
    if any request uses the schema.
    """
    if all(field.direction == "both" for field in fields):
        return fields
    is_sent, is_received = True, False
    if not spec.is_operation:
        uses, schema_id = get_uses(), id(spec.value_set.nodes[0].value)
        is_sent, is_received = (schema_id, True) in uses, (schema_id, False) in uses
    if is_sent and not is_received:
        return [field for field in fields if field.direction != "output" or field.name in spec.read_only_names]
    return [
        field
        for field in fields
        if field.direction != "input" or field.name in spec.write_only_names or (is_sent and field.is_optional)
    ]


def _check_wildcards(fields: list[Field], missing_names: set[str], binding: Binding, spec: SpecFields) -> None:
    """Raise `UnreadableError` if the names that a wildcard in `fields` stands for could change the result."""
    wildcard = next((field for field in fields if field.is_wildcard), None)
    if wildcard is None:
        return
    unverified_names = sorted(missing_names.difference(binding.ignore))
    if unverified_names and binding.relation != "source-in-spec":
        reason = f"has undeclared names, which may or may not include {', '.join(map(format_value, unverified_names))}"
        raise UnreadableError(wildcard.node, reason, "declare each field, or list it under the binding's `ignore`")
    if not spec.is_open and binding.relation != "spec-in-source":
        raise UnreadableError(wildcard.node, "has undeclared names", WILDCARD_HINT)


def _create_binding_error(evaluator: ConstantEvaluator, symbol: str, unknown: Unknown) -> BindingError:
    source = evaluator.repository.get_owner(unknown.node).source
    excerpt = source.get_text(unknown.node).partition("\n")[0][:MAX_VALUE_LENGTH].strip()
    message = f"cannot read the fields of {symbol}: `{excerpt}` {unknown.reason}"
    location = source.get_location(unknown.node)
    return BindingError(rules.UNREADABLE_VALUES.create_finding(message, location, hint=unknown.hint or DEFAULT_HINT))
