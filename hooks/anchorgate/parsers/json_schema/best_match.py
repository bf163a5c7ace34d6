"""Reduces a validator's errors to one error per cause."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from anchorgate.core.messages import find_closest_match, format_value, join_words
from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.pointers import Pointer, split_pointer
from anchorgate.parsers.json_schema.library import ValidationError
from anchorgate.parsers.json_schema.messages import (
    SchemaError,
    convert_error,
    create_enum_error,
    create_key_conflict_error,
    create_type_error,
    create_unknown_key_error,
)

# Keys whose value selects the intended branch of a `oneOf` or `anyOf`.
DISCRIMINATOR_KEYS = ("in", "type", "flow")
MAX_KEY_LENGTH = 100
PLAIN_WORD = compile_lazily("[a-z]+")
IN_PLACE_KEYWORDS = ("allOf", "anyOf", "oneOf", "then", "else")

BranchErrors = list[SchemaError]


class ErrorFormatter:
    """Converts the errors from validating against `schema` to `SchemaError`s."""

    def __init__(self, schema: dict[str, Any]) -> None:
        self._schema = schema
        self._get_known_keys = cache(self._collect_known_keys)
        self._suggest_key = cache(self._find_similar_key)

    def format_errors(self, errors: list[ValidationError]) -> list[SchemaError]:
        """Return one `SchemaError` for each cause of `errors`."""
        return _remove_redundant_errors(list(self._convert_errors(errors)))

    def _convert_errors(self, errors: list[ValidationError]) -> Iterator[SchemaError]:
        invalid_pointers = _collect_invalid_pointers(errors)
        for error in errors:
            pointer = tuple(error.instance_path)
            match error.kind.name:
                case "oneOf" | "anyOf":
                    yield from self._convert_alternatives(error, pointer)
                case "additionalProperties" | "unevaluatedProperties":
                    schema_pointer = tuple(error.schema_path[:-1])
                    known_keys = self._get_known_keys(schema_pointer)
                    for key in error.kind.as_dict()["unexpected"]:
                        if key not in known_keys:
                            yield create_unknown_key_error(pointer, key, self._suggest_key(key, schema_pointer))
                        elif pointer not in invalid_pointers:  # Any other error makes valid keys unevaluated too.
                            yield create_unknown_key_error(pointer, key, None)
                case _:
                    yield convert_error(error)

    def _convert_alternatives(self, error: ValidationError, pointer: Pointer) -> Iterator[SchemaError]:
        """Yield the errors of the branch of the `oneOf` or `anyOf` that the value at `pointer` most likely intends."""
        raw_branches: list[list[ValidationError]] = error.kind.as_dict()["context"]
        if not all(raw_branches):
            yield self._create_multiple_match_error(error, raw_branches, pointer)
            return
        relevant_branches = _filter_reference_branches(raw_branches, error.instance, pointer)
        branches = [list(self._convert_errors(branch)) for branch in relevant_branches]
        candidates = [branch for branch in branches if not _has_branch_mismatch(branch, pointer)]
        if not candidates:
            yield _merge_mismatches(branches, pointer)
            return
        alternative_keys = _find_alternative_keys(candidates, pointer)
        if len(candidates) > 1 and len(alternative_keys) > 1:
            message = f"missing required key {join_words(map(format_value, alternative_keys))}"
            yield SchemaError("missing", pointer, message, keys=alternative_keys)
            return
        yield from min(candidates, key=len)

    def _create_multiple_match_error(
        self, error: ValidationError, branches: list[list[ValidationError]], pointer: Pointer
    ) -> SchemaError:
        """Return the error for a `oneOf` in which more than one of `branches` has no errors."""
        conflicting_keys: list[str] = []
        for branch, subschema in zip(branches, self._get_subschema(error.schema_path), strict=False):
            if not branch:
                conflicting_keys += subschema.get("required", ())
        if len(conflicting_keys) > 1:
            return create_key_conflict_error(pointer, error.instance, conflicting_keys)
        # Branches that differ only by an absent key all match, and that key is reported as missing.
        return SchemaError("value", pointer, "matches more than one oneOf alternative", is_generic=True)

    def _get_subschema(self, schema_pointer: Iterable[str | int]) -> Any:
        """Return the value at `schema_pointer`, or {} if the pointer refers to a meta-schema."""
        schema: Any = self._schema
        for key in schema_pointer:
            try:
                if isinstance(schema, list):
                    key = int(key)
                schema = schema[key]
            except (LookupError, TypeError, ValueError):
                return {}
        return schema

    def _find_similar_key(self, key: str, schema_pointer: Pointer) -> str | None:
        return find_closest_match(key[:MAX_KEY_LENGTH], sorted(self._get_known_keys(schema_pointer)))

    def _collect_known_keys(self, schema_pointer: Pointer) -> set[str]:
        """Return the property names of the schema at `schema_pointer` and of the subschemas it applies in place."""
        known_keys: set[str] = set()
        stack = [self._get_subschema(schema_pointer)]
        while stack:
            schema = stack.pop()
            if not isinstance(schema, dict):
                continue
            known_keys.update(schema.get("properties", ()))
            for pattern in schema.get("patternProperties", ()):
                known_keys.update(filter(PLAIN_WORD.fullmatch, re.split(r"[()^$|]", pattern)))
            stack.extend(schema.get("dependentSchemas", {}).values())
            if schema.get("$ref", "").startswith("#/"):
                stack.append(self._get_subschema(split_pointer(schema["$ref"])))
            for keyword in IN_PLACE_KEYWORDS:
                subschemas = schema.get(keyword, [])
                if isinstance(subschemas, list):
                    stack.extend(subschemas)
                else:
                    stack.append(subschemas)
        return known_keys


def _collect_invalid_pointers(errors: list[ValidationError]) -> set[Pointer]:
    """Return the pointer of each value that has an error other than `unevaluatedProperties`, or an invalid child."""
    pointers: set[Pointer] = set()
    for error in errors:
        pointer = tuple(error.instance_path)
        pointers.update(pointer[:depth] for depth in range(len(pointer)))
        if error.kind.name != "unevaluatedProperties":
            pointers.add(pointer)
    return pointers


def _filter_reference_branches(
    branches: list[list[ValidationError]], value: Any, pointer: Pointer
) -> list[list[ValidationError]]:
    """Return the reference branches if `value` has `$ref`, and otherwise the others. If there are none, return all."""
    if isinstance(value, dict) and "$ref" in value:
        selected = [branch for branch in branches if _has_only_ref_errors(branch, pointer)]
    else:
        selected = [branch for branch in branches if not any(map(_is_missing_ref_error, branch))]
    return selected or branches


def _is_missing_ref_error(error: ValidationError) -> bool:
    return error.kind.name == "required" and error.kind.value == "$ref"


def _has_only_ref_errors(branch: list[ValidationError], pointer: Pointer) -> bool:
    return all(tuple(error.instance_path) == (*pointer, "$ref") for error in branch)


def _has_branch_mismatch(branch: BranchErrors, pointer: Pointer) -> bool:
    """Return whether the errors in `branch` show that the value at `pointer` is not intended for that branch."""
    return any(_is_value_mismatch(error, pointer) or _is_discriminator_mismatch(error, pointer) for error in branch)


def _is_value_mismatch(error: SchemaError, pointer: Pointer) -> bool:
    return error.pointer == pointer and bool(error.expected_types or error.choices)


def _is_discriminator_mismatch(error: SchemaError, pointer: Pointer) -> bool:
    return bool(error.choices) and any(error.pointer == (*pointer, key) for key in DISCRIMINATOR_KEYS)


def _merge_mismatches(branches: list[BranchErrors], pointer: Pointer) -> SchemaError:
    """Return one error that lists what `branches` accept for a discriminator key, or for the value at `pointer`."""
    mismatches = _find_discriminator_errors(branches, pointer)
    if not mismatches:
        mismatches = [error for branch in branches for error in branch if _is_value_mismatch(error, pointer)]
    first_mismatch = mismatches[0]
    if choices := [choice for error in mismatches for choice in error.choices]:
        return create_enum_error(first_mismatch.pointer, first_mismatch.value, choices)
    expected_types = [name for error in mismatches for name in error.expected_types]
    return create_type_error(pointer, first_mismatch.value, expected_types)


def _find_discriminator_errors(branches: list[BranchErrors], pointer: Pointer) -> list[SchemaError]:
    """Return the enum errors for the first discriminator key that all remaining `branches` reject, or []."""
    candidates = [branch for branch in branches if not any(_is_value_mismatch(error, pointer) for error in branch)]
    for key in DISCRIMINATOR_KEYS:
        accepting_branches = []
        enum_errors: list[SchemaError] = []
        for branch in candidates:
            key_errors = [error for error in branch if (*error.pointer, *error.relative_pointer) == (*pointer, key)]
            enum_errors += (error for error in key_errors if error.choices)
            if not key_errors:
                accepting_branches.append(branch)
        if accepting_branches:
            candidates = accepting_branches
        elif enum_errors:
            return enum_errors
    return []


def _find_alternative_keys(branches: list[BranchErrors], pointer: Pointer) -> tuple[str, ...]:
    """Return the missing keys if a missing key at `pointer` is the only error in each of `branches`, and else ()."""
    keys: list[str] = []
    for branch in branches:
        if len(branch) != 1 or branch[0].kind != "missing" or branch[0].pointer != pointer:
            return ()
        keys += branch[0].keys
    return tuple(dict.fromkeys(keys))


def _remove_redundant_errors(errors: list[SchemaError]) -> list[SchemaError]:
    """Return `errors` without duplicates and without those that another error causes."""
    suggested_keys = {(error.pointer, error.suggestion) for error in errors if error.suggestion}
    type_error_pointers = {error.pointer for error in errors if error.expected_types}
    specific_error_pointers = {error.pointer for error in errors if not error.is_generic}
    unique_errors: dict[tuple[Pointer, str], SchemaError] = {}
    for error in errors:
        if error.kind == "missing" and any((error.pointer, key) in suggested_keys for key in error.keys):
            continue  # The key is misspelled, which is reported as an unknown key.
        if error.pointer in type_error_pointers and not error.expected_types:
            continue
        if error.is_generic and error.pointer in specific_error_pointers:
            continue
        unique_errors.setdefault((error.pointer, error.message), error)
    return list(unique_errors.values())
