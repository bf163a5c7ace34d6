"""Locates and explains the error in a default or example with `jsonschema`, which is slow to import."""

import math
from collections import deque
from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, ValidationError, validators

from anchorgate.core.messages import format_value
from anchorgate.gates.openapi.validation.regex import search_pattern
from anchorgate.gates.openapi.validation.schema_translator import DEFINITION_PREFIX, INEXACT_KEYWORD, NULL_SCHEMA
from anchorgate.parsers.data.pointers import Pointer
from anchorgate.parsers.json_schema.json_types import get_declared_types, is_number, to_hashable
from anchorgate.parsers.json_schema.keywords import LIMITS
from anchorgate.parsers.json_schema.messages import create_type_error

MAX_SUGGESTION_CANDIDATE_COUNT = 500
# Under these keywords, a subschema that accepts too much can cause an error.
NON_MONOTONIC_KEYWORDS = ("not", "if", "contains", "unevaluatedItems", "unevaluatedProperties")

Errors = Iterator[ValidationError]


class InstanceError(NamedTuple):
    message: str
    pointer: Pointer = ()  # Relative to the validated value.
    suggestion_candidates: tuple[str, ...] = ()
    is_warning: bool = False


class _Result(NamedTuple):
    first_error: ValidationError | None
    is_exact: bool  # False if a subschema was not fully applied, so the absence of an error proves nothing.


class InstanceErrorFinder:
    """Validates values against the `definitions` of a `SchemaTranslator`."""

    def __init__(self, definitions: dict[str, Any]) -> None:
        self._definitions = definitions
        keywords = {
            "$ref": self._validate_reference,
            "additionalProperties": _validate_additional_properties,
            "anyOf": _validate_any_of,
            "oneOf": self._validate_one_of,
            "pattern": self._validate_pattern,
            "multipleOf": _validate_multiple_of,
            "uniqueItems": _validate_unique_items,
            INEXACT_KEYWORD: self._record_inexact_schema,
            **{keyword: partial(self._validate_if_exact, keyword) for keyword in NON_MONOTONIC_KEYWORDS},
        }
        validator_class = validators.extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]
        self._validator = validator_class({"$defs": definitions})
        self._reference_results: dict[tuple[str, int], _Result] = {}
        self._is_exact = True
        self._is_one_of_exclusive = True
        self._has_multiple_matches = False

    def find_first_error(self, value: Any, name: str) -> InstanceError | None:
        """Return the first violation of the definition `name` by `value`, or None if none is certain."""
        strict_error = self._validate(value, name, is_one_of_exclusive=True)
        if strict_error is None:
            return None
        if not self._has_multiple_matches:
            return _convert_error(strict_error)
        # Many tools take the first alternative that matches, so several matches alone are a warning.
        if lenient_error := self._validate(value, name, is_one_of_exclusive=False):
            return _convert_error(lenient_error)
        return _convert_error(strict_error)._replace(is_warning=True)

    def _validate(self, value: Any, name: str, *, is_one_of_exclusive: bool) -> ValidationError | None:
        self._reference_results.clear()
        self._has_multiple_matches = False
        self._is_one_of_exclusive = is_one_of_exclusive
        try:
            return self._evaluate_errors(self._validator.descend(value, self._definitions[name])).first_error
        except RecursionError:
            return None

    def _evaluate_errors(self, errors: Errors) -> _Result:
        """Advance the lazy `errors` to the first one, and note whether that step alone was exact."""
        was_exact, self._is_exact = self._is_exact, True
        result = _Result(next(errors, None), self._is_exact)
        self._is_exact = was_exact and result.is_exact
        return result

    def _record_inexact_schema(self, validator: Any, value: Any, instance: Any, schema: Any) -> None:
        self._is_exact = False

    def _validate_if_exact(self, keyword: str, validator: Any, value: Any, instance: Any, schema: Any) -> Errors:
        """Apply the library's non-monotonic `keyword`, but discard an error that an inexact subschema may cause."""
        errors = Draft202012Validator.VALIDATORS[keyword](validator, value, instance, schema)
        error, is_exact = self._evaluate_errors(errors)
        is_nullable_wrapper = value is NULL_SCHEMA
        if error and (is_nullable_wrapper or (is_exact and INEXACT_KEYWORD not in schema)):
            yield error

    def _validate_reference(self, validator: Any, reference: str, instance: Any, schema: Any) -> Errors:
        """Validate each instance against each target once, because shared targets would take exponential time."""
        cache_key = (reference, id(instance))
        if cache_key not in self._reference_results:
            self._reference_results[cache_key] = _Result(None, is_exact=False)  # Terminates a circular reference.
            target = self._definitions[reference.removeprefix(DEFINITION_PREFIX)]
            self._reference_results[cache_key] = self._evaluate_errors(validator.descend(instance, target))
        error, is_exact = self._reference_results[cache_key]
        self._is_exact = self._is_exact and is_exact
        if error:
            yield _copy_error(error)

    def _validate_one_of(self, validator: Any, branches: list[Any], instance: Any, schema: Any) -> Errors:
        results = (self._evaluate_errors(validator.descend(instance, branch)) for branch in branches)
        matches = (result for result in results if result.first_error is None)
        first_match = next(matches, None)
        if first_match is None:
            yield ValidationError("does not match any schema in oneOf")
        elif self._is_one_of_exclusive and first_match.is_exact and any(match.is_exact for match in matches):
            self._has_multiple_matches = True
            yield ValidationError("matches more than one schema in oneOf")

    def _validate_pattern(self, validator: Any, pattern: str, instance: Any, schema: Any) -> Errors:
        if not isinstance(instance, str):
            return
        is_match = search_pattern(pattern, instance)
        if is_match is None:
            self._is_exact = False
        elif not is_match:
            yield ValidationError(f"{format_value(instance)} does not match the pattern {format_value(pattern)}")


def _validate_additional_properties(validator: Any, subschema: Any, instance: Any, schema: Any) -> Errors:
    """The library's keyword iterates over a set, so its first error would differ between runs."""
    if not isinstance(instance, dict):
        return
    for key, value in instance.items():
        if key in schema.get("properties", ()):
            continue
        if subschema is False:
            yield ValidationError("key is not in properties, and additionalProperties is false", path=[key])
        else:
            yield from validator.descend(value, subschema, path=key)


def _validate_any_of(validator: Any, branches: list[Any], instance: Any, schema: Any) -> Errors:
    """Unlike the library's keyword, stop at the first error of each branch."""
    if all(next(validator.descend(instance, branch), None) for branch in branches):
        yield ValidationError("does not match any schema in anyOf")


def _validate_multiple_of(validator: Any, divisor: float, instance: Any, schema: Any) -> Errors:
    """Divide the decimal values, because floating-point division is inexact."""
    is_finite = is_number(instance) and (isinstance(instance, int) or math.isfinite(instance))
    if is_finite and Fraction(str(instance)) % Fraction(str(divisor)) != 0:
        yield ValidationError(f"{instance} is not a multiple of {divisor}")


def _validate_unique_items(validator: Any, is_unique: bool, instance: Any, schema: Any) -> Errors:
    """The library's keyword takes quadratic time for mappings."""
    if is_unique and isinstance(instance, list) and len(set(map(to_hashable, instance))) < len(instance):
        yield ValidationError("duplicate items violate uniqueItems")


def _copy_error(error: ValidationError) -> ValidationError:
    """Return a copy whose paths the library can extend without changing those of `error`."""
    duplicate = copy(error)
    duplicate.path = duplicate.relative_path = deque(error.path)
    duplicate.schema_path = duplicate.relative_schema_path = deque(error.schema_path)
    return duplicate


def _convert_error(error: Any) -> InstanceError:
    pointer, value, constraint = tuple(error.path), error.instance, error.validator_value
    match error.validator:
        case "type":
            type_error = create_type_error((), value, get_declared_types(error.schema))
            return InstanceError(type_error.message.replace("not empty", "not null"), pointer)
        case "enum":
            candidates: tuple[str, ...] = ()
            if isinstance(value, str) and len(constraint) <= MAX_SUGGESTION_CANDIDATE_COUNT:
                candidates = tuple(member for member in constraint if isinstance(member, str))
            return InstanceError(f"{format_value(value)} is not in the enum", pointer, candidates)
    return InstanceError(_describe_error(error), pointer)


def _describe_error(error: Any) -> str:
    keyword, value, constraint = error.validator, error.instance, error.validator_value
    match keyword:
        case "additionalProperties" | "anyOf" | "oneOf" | "pattern" | "multipleOf" | "uniqueItems":
            return str(error.message)
        case "const":
            return f"must be {format_value(constraint)}, not {format_value(value)}"
        case "required":
            return f"missing required property {format_value(next(name for name in constraint if name not in value))}"
        case "not":
            return f'{format_value(value)} matches the schema in "not"'
        case None:
            return f"{format_value(value)} is not allowed, because its schema is false"
        case _ if keyword in LIMITS:
            return f"{format_value(value)} violates {keyword} {constraint}"
    return f"{format_value(value)} violates {keyword}"
