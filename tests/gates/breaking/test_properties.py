"""Seeded properties of the schema comparison, with `jsonschema` as the reference."""

import copy
import random

import pytest
from jsonschema import Draft202012Validator

from support.breaking import build_schema_spec, compare_specs

SEEDS = range(4)
SCHEMA_COUNT = 40
NAMES = ("a", "b", "c")
SCALARS = (None, True, False, -1, 0, 1, 2, 3, 4, 0.5, 2.5, "", "a", "b", "ab", "abc")
KEYWORDS_BY_TYPE = {
    "null": {},
    "boolean": {"const": (True, False)},
    "integer": {"minimum": (0, 1), "exclusiveMaximum": (3, 4), "multipleOf": (1, 2), "enum": ([1, 2], [2], [0, 2, 3])},
    "number": {"exclusiveMinimum": (0, 0.5), "maximum": (2, 2.5), "multipleOf": (0.5, 1)},
    "string": {"minLength": (0, 1), "maxLength": (1, 2), "pattern": ("a", "^a"), "enum": (["a"], ["a", "b", "ab"])},
    "array": {"minItems": (0, 1), "maxItems": (1, 2), "uniqueItems": (True, False)},
    "object": {"required": (["a"], ["a", "b"], []), "maxProperties": (2, 3)},
}


def generate_schema(rng, depth=2):
    kind = rng.choice([*KEYWORDS_BY_TYPE, "object", "anyOf", "allOf"] if depth else list(KEYWORDS_BY_TYPE)[:5])
    if kind == "anyOf":
        return {kind: [generate_schema(rng, depth - 1) for _ in range(rng.randint(1, 3))]}
    if kind == "allOf":
        type_name = rng.choice(list(KEYWORDS_BY_TYPE))
        return {kind: [generate_typed_schema(rng, type_name, depth) for _ in range(2)]}
    return generate_typed_schema(rng, kind, depth)


def generate_typed_schema(rng, type_name, depth):
    schema = {"type": rng.choice([type_name, type_name, list(dict.fromkeys([type_name, "null"]))])}
    schema |= {key: rng.choice(values) for key, values in KEYWORDS_BY_TYPE[type_name].items() if rng.random() < 0.4}
    if type_name == "array":
        schema["items"] = generate_schema(rng, depth - 1)
    if type_name == "object":
        # Clients send only declared properties, so every object declares each name that a generated value can have.
        schema["properties"] = {name: generate_schema(rng, depth - 1) for name in NAMES}
    return copy.deepcopy(schema)


def iter_subschemas(schema):
    yield schema
    children = [*schema.get("anyOf", ()), *schema.get("allOf", ()), *schema.get("properties", {}).values()]
    for child in [*children, *filter(None, [schema.get("items")])]:
        yield from iter_subschemas(child)


def mutate_schema(rng, schema):
    schema = copy.deepcopy(schema)
    subschema = rng.choice(list(iter_subschemas(schema)))
    type_name = get_first_type(subschema)
    keywords = KEYWORDS_BY_TYPE.get(type_name)
    if keywords and rng.random() < 0.7:
        key = rng.choice(list(keywords))
        if subschema.pop(key, None) is None or rng.random() < 0.5:
            subschema[key] = rng.choice(keywords[key])
    else:
        replacement = rng.choice([generate_schema(rng, 1), {"anyOf": [dict(subschema), generate_schema(rng, 1)]}])
        subschema.clear()
        subschema.update(replacement)
    return schema


def get_first_type(schema):
    types = schema.get("type")
    return types[0] if isinstance(types, list) else types


def generate_value(rng, schema):
    """Return a value that has the shape of `schema`, and so is often valid."""
    if members := schema.get("anyOf") or schema.get("allOf"):
        return generate_value(rng, rng.choice(members))
    if "items" in schema and rng.random() < 0.9:
        return [generate_value(rng, schema["items"]) for _ in range(rng.randint(0, 3))]
    if "properties" in schema and rng.random() < 0.9:
        return {name: generate_value(rng, schema["properties"][name]) for name in NAMES if rng.random() < 0.6}
    validator = Draft202012Validator(schema)
    return next(filter(validator.is_valid, rng.sample(SCALARS, len(SCALARS))), None)


def rewrite_schema(rng, schema, components):
    """Return a schema that accepts the same values. New components are added to `components`."""
    schema = dict(rng.sample(list(schema.items()), len(schema)))
    for key in ("anyOf", "allOf"):
        if key in schema:
            schema[key] = [
                rewrite_schema(rng, member, components) for member in rng.sample(schema[key], len(schema[key]))
            ]
    if "properties" in schema:
        schema["properties"] = {
            name: rewrite_schema(rng, child, components) for name, child in schema["properties"].items()
        }
    if "items" in schema:
        schema["items"] = rewrite_schema(rng, schema["items"], components)
    choice = rng.randrange(6)
    if choice == 0:
        name = f"Part{len(components)}"
        components[name] = schema
        return {"$ref": f"#/components/schemas/{name}"}
    if choice == 1:
        return {"allOf": [{key: value} for key, value in schema.items()]}
    if choice == 2 and isinstance(schema.get("type"), list):
        return {"oneOf": [schema | {"type": type_name} for type_name in schema["type"]]}
    if choice == 3 and "enum" in schema:
        values = schema.pop("enum")
        return schema | {"oneOf": [{"const": value} for value in values]}
    return schema


@pytest.mark.parametrize("seed", SEEDS)
def test_meaning_preserving_rewrites_give_no_finding(project, seed):
    rng = random.Random(seed)
    for _ in range(SCHEMA_COUNT):
        old, components = generate_schema(rng), {}
        new = rewrite_schema(rng, old, components) | {"defs": components}
        assert compare_specs(project, build_schema_spec(old, "both"), build_schema_spec(new, "both")) == [], (old, new)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("direction", ["sent", "received"])
def test_no_value_contradicts_a_compatible_result(project, direction, seed):
    rng = random.Random(seed)
    checked_count = 0
    for _ in range(SCHEMA_COUNT):
        old = generate_schema(rng)
        new = mutate_schema(rng, old)
        if old == new or compare_specs(project, build_schema_spec(old, direction), build_schema_spec(new, direction)):
            continue
        source, target = (old, new) if direction == "sent" else (new, old)
        values = (generate_value(rng, source) for _ in range(20))
        for value in filter(Draft202012Validator(source).is_valid, values):
            checked_count += 1
            assert Draft202012Validator(target).is_valid(value), (value, old, new)
    assert checked_count > SCHEMA_COUNT
