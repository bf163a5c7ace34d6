"""Each kind of schema edit, in each direction. One edit must give at most one finding."""

import pytest

from support.breaking import build_schema_spec, compare_specs, get_severities

E, W, N = "error", "warning", "none"
A = "properties: {a: {type: string}}"
AB = "properties: {a: {type: string}, b: {type: string}}"
CLOSED = "additionalProperties: false"
CARD = "Card: {required: [kind, number], properties: {kind: {type: string}, number: {type: string}}}"
BANK = "Bank: {required: [kind, iban], properties: {kind: {type: string}, iban: {type: string}}}"
DEFS = f"defs: {{{CARD}, {BANK}}}"
UNION = f"oneOf: [@Card, @Bank], {DEFS}"
TAGGED = f"{UNION}, discriminator: {{propertyName: kind}}"
MAPPED = f"{UNION}, discriminator: {{propertyName: kind, mapping: {{card: Card, bank: Bank}}}}"
BASE = "required: [kind], properties: {kind: {type: string}}, discriminator: {propertyName: kind}"
INHERITED = f"{BASE}, defs: {{Cat: {{allOf: [@Order, {{{A}}}]}}, Dog: {{allOf: [@Order]}}}}"
CONSTANT_TAGS = TAGGED.replace("kind: {type: string}, n", "kind: {const: card}, n")
MAP = "additionalProperties: {type: string}"
WITH_CARD = f"allOf: [@Card, {{{A}}}], {DEFS}"
SCALARS = "anyOf: [{type: string}, {type: integer}]"
RANGE = "type: integer, minimum: 1, exclusiveMaximum: 4"
KINDS = "required: [kind], properties: {kind: {enum: [%s]}}"
SPLIT = f"oneOf: [{{{KINDS % 'a'}}}, {{{KINDS % 'b'}}}]"
INTEGERS = "type: integer, minimum: 0, maximum: 9"
NUMBERS = "type: number, minimum: 0, maximum: 9"
TREE = "properties: {size: {type: integer}, children: {items: @Order}}"

# The old schema, the new schema, and the severities if clients send it and if they receive it.
EDITS = {
    "required property added": (A, f"{AB}, required: [b]", E, N),
    "optional made required": (A, f"{A}, required: [a]", E, N),
    "optional property added": (A, AB, N, N),
    "optional property added to closed object": (f"{A}, {CLOSED}", f"{AB}, {CLOSED}", N, N),
    "required made optional": (f"{A}, required: [a]", A, N, E),
    "required property removed": (f"{AB}, required: [b]", A, W, E),
    "required property removed from closed object": (f"{AB}, required: [b], {CLOSED}", f"{A}, {CLOSED}", E, E),
    "optional property removed": (AB, A, W, W),
    "optional property removed from closed object": (f"{AB}, {CLOSED}", f"{A}, {CLOSED}", E, W),
    "number to integer": ("type: number", "type: integer", E, N),
    "null dropped": ("type: [string, 'null']", "type: string", E, N),
    "null branch dropped": ("anyOf: [{type: string}, {type: 'null'}]", "type: string", E, N),
    "integer to number": ("type: integer", "type: number", N, E),
    "null added": ("type: string", "type: [string, 'null']", N, E),
    "null branch added": (UNION, f"oneOf: [@Card, @Bank, {{type: 'null'}}], {DEFS}", N, E),
    "type dropped": ("type: string", "", N, E),
    "type and format imposed": ("", "type: string, format: date", E, N),
    "invalid type corrected": ("type: int", "type: integer", W, N),
    "type replaced": ("type: string, format: date", "type: integer, minimum: 0", E, E),
    "item type replaced": ("items: {type: string}", "items: {type: boolean}", E, E),
    "item type imposed": ("type: array", "items: {type: string}", E, N),
    "tuple item replaced": ("type: array, prefixItems: [{type: string}]", "type: array, prefixItems: [false]", E, N),
    "enum values removed": ("enum: [a, b, c]", "enum: [a]", E, N),
    "enum value replaced": ("enum: [a, b]", "enum: [a, c]", E, W),
    "enum number replaced by boolean": ("enum: [1]", "enum: [true]", E, E),
    "null removed from enum": ("type: [string, 'null'], enum: [a, null]", "type: [string, 'null'], enum: [a]", E, N),
    "constant branch removed": ("oneOf: [{const: a}, {const: b}, {const: c}]", "oneOf: [{const: a}, {const: b}]", E, N),
    "enum imposed": ("type: string", "type: string, enum: [a]", E, N),
    "const imposed": ("type: boolean", "type: boolean, const: true", E, N),
    "enum value added": ("enum: [a]", "enum: [a, b]", N, W),
    "enum dropped": ("type: string, enum: [a]", "type: string", N, W),
    "extensible enum": ("enum: [a], x-extensible-enum: true", "enum: [a, b], x-extensible-enum: true", N, N),
    "enum made extensible": ("type: string, enum: [a]", "type: string, x-extensible-enum: [a, b]", N, N),
    "limit that all enum values meet": ("enum: [a, b]", "enum: [a, b], maxLength: 1, pattern: '^[ab]$'", N, N),
    "limit that an enum value violates": ("enum: [a, bb]", "enum: [a, bb], maxLength: 1", E, N),
    "bound made exclusive": ("type: number, minimum: 0", "type: number, exclusiveMinimum: 0", E, N),
    "multipleOf imposed": ("type: integer", "type: integer, multipleOf: 2", E, N),
    "multipleOf divided": ("type: number, multipleOf: 0.3", "type: number, multipleOf: 0.1", N, W),
    "uniqueItems imposed": ("type: array", "type: array, uniqueItems: true", E, N),
    "uniqueItems dropped": ("type: array, uniqueItems: true", "type: array", N, W),
    "pattern imposed": ("type: string", "type: string, pattern: a", E, N),
    "pattern dropped": ("type: string, pattern: a", "type: string", N, W),
    "pattern changed": ("type: string, pattern: a", "type: string, pattern: b", W, W),
    "pattern that matches only some strings and the empty one": ("type: string", "type: string, pattern: '^a*$'", E, N),
    "single-line pattern imposed": ("type: string", "type: string, pattern: '^.*$'", E, N),
    "lookahead imposed": ("type: string", "type: string, pattern: '^(?!a)'", E, N),
    "unrestrictive pattern replaced": ("type: string, pattern: '.*'", "type: string, pattern: a", E, N),
    "integer to multiples of a fraction": ("type: integer", "type: number, multipleOf: 0.5", N, E),
    "integer to even numbers": ("type: integer", "type: number, multipleOf: 2", E, N),
    "integer range split with a gap": (INTEGERS, f"{INTEGERS}, anyOf: [{{maximum: 4}}, {{minimum: 6}}]", E, N),
    "number range split with a gap": (NUMBERS, f"{NUMBERS}, anyOf: [{{maximum: 4}}, {{minimum: 5}}]", E, N),
    "range split with a new constraint": (
        INTEGERS,
        f"{INTEGERS}, anyOf: [{{maximum: 4}}, {{minimum: 5, multipleOf: 2}}]",
        E,
        N,
    ),
    "range split over overlapping oneOf branches": (
        INTEGERS,
        f"{INTEGERS}, oneOf: [{{maximum: 5}}, {{minimum: 5}}]",
        W,
        N,
    ),
    "required property gains a schema": ("required: [a]", f"required: [a], {A}", E, N),
    "required property gains an empty schema": ("required: [a]", "required: [a], properties: {a: {}}", N, N),
    "required map key declared": (f"required: [a], {MAP}", f"required: [a], {MAP}, {A}", N, N),
    "format imposed": ("type: string", "type: string, format: uuid", E, N),
    "storage format imposed": ("type: integer", "type: integer, format: int64", W, N),
    "format dropped": ("type: string, format: uuid", "type: string", N, W),
    "format changed": ("type: string, format: date", "type: string, format: date-time", W, W),
    "branch removed": (UNION, f"oneOf: [@Card], {DEFS}", E, N),
    "covered branch removed": ("anyOf: [{type: integer}, {type: number}]", "type: number", N, N),
    "branch added": (f"oneOf: [@Card], {DEFS}", UNION, N, W),
    "branch of another type added": (UNION, f"oneOf: [@Card, @Bank, {{type: string}}], {DEFS}", N, W),
    "overlapping oneOf branch added": (UNION, f"oneOf: [@Card, @Bank, {{{A}}}], {DEFS}", W, W),
    "branch overlaps a constant": ("oneOf: [{const: a}]", "oneOf: [{const: a}, {type: string}]", W, W),
    "overlapping anyOf branch added": (f"anyOf: [@Card], {DEFS}", f"anyOf: [@Card, {{{A}}}], {DEFS}", N, W),
    "renamed branch edited": (UNION, UNION.replace("Card", "Credit").replace("[kind, number]", "[number]"), N, E),
    "allOf member added": (f"allOf: [{{{A}}}]", f"allOf: [{{{A}}}, {{required: [a]}}]", E, N),
    "allOf member removed": (f"allOf: [{{{A}}}, {{required: [a]}}]", f"allOf: [{{{A}}}]", N, E),
    "allOf member with several properties removed": (WITH_CARD, f"allOf: [{{{A}}}], {DEFS}", W, E),
    "allOf member with several properties added": (f"allOf: [{{{A}}}], {DEFS}", WITH_CARD, E, N),
    "allOf member edited": (
        f"allOf: [{{{A}}}, {{{A}}}]",
        f"allOf: [{{{A}}}, {{properties: {{a: {{const: x}}}}}}]",
        E,
        N,
    ),
    "closed object split": (f"{AB}, {CLOSED}", f"allOf: [{{{A}, {CLOSED}}}, {{{AB}}}]", E, N),
    "discriminator property changed": (TAGGED, TAGGED.replace("propertyName: kind", "propertyName: type"), E, E),
    "discriminator value changed": (MAPPED, MAPPED.replace("card:", "credit:"), E, E),
    "schema without mapping renamed": (TAGGED, TAGGED.replace("Card", "Credit"), E, E),
    "discriminator added": (UNION, TAGGED, W, N),
    "discriminator dropped": (TAGGED, UNION, N, W),
    "mapping imposed": (TAGGED, MAPPED.replace("bank: Bank", "Bank: Bank"), E, E),
    "mapping corrected to match a constant": (
        CONSTANT_TAGS,
        CONSTANT_TAGS.replace("Name: kind", "Name: kind, mapping: {card: Card}"),
        N,
        N,
    ),
    "tagged branch added": (TAGGED.replace("@Card, ", ""), TAGGED, N, W),
    "subtype renamed": (INHERITED, INHERITED.replace("Cat", "Lion"), E, E),
    "subtype edited": (INHERITED, INHERITED.replace(A, A.replace("string", "integer")), E, E),
    "additionalProperties true closed": (f"{A}, additionalProperties: true", f"{A}, {CLOSED}", E, N),
    "map closed": (f"{A}, additionalProperties: {{type: string}}", f"{A}, {CLOSED}", E, N),
    "unspecified additionalProperties closed": (A, f"{A}, {CLOSED}", W, N),
    "additionalProperties opened": (f"{A}, {CLOSED}", A, N, N),
    "map values replaced": ("additionalProperties: {type: string}", "additionalProperties: {type: integer}", E, E),
    "map key declared": (
        "additionalProperties: {type: integer}",
        f"{A}, additionalProperties: {{type: integer}}",
        W,
        W,
    ),
    "map key declared with a limit": (MAP, f"{MAP}, properties: {{a: {{type: string, maxLength: 1}}}}", W, N),
    "map keys limited": (MAP, f"{MAP}, propertyNames: {{maxLength: 3}}", E, N),
    "map key limit dropped": (f"{MAP}, propertyNames: {{maxLength: 3}}", MAP, N, W),
    "declared names limited": (A, f"{A}, propertyNames: {{maxLength: 3}}", W, N),
    "patternProperties removed from closed object": (f"{CLOSED}, patternProperties: {{x: {{}}}}", CLOSED, E, W),
    "integer branch widened": (SCALARS, SCALARS.replace("integer", "number"), N, E),
    "number branch added": (SCALARS, SCALARS.replace("[", "[{type: number}, "), N, W),
    "integer range partly listed": (RANGE, "type: integer, enum: [1, 3]", E, N),
    "object split without one value": (KINDS % "a, b, c", SPLIT, E, N),
    "object split with a new requirement": (KINDS % "a, b", SPLIT.replace("[kind]", "[kind, size]", 1), E, N),
    "patternProperties added": (A, f"{A}, patternProperties: {{x: {{type: string}}}}", W, N),
    "required loses readOnly": (
        "required: [a], properties: {a: {readOnly: true}}",
        "required: [a], properties: {a: {}}",
        E,
        N,
    ),
    "required gains writeOnly": (
        "required: [a], properties: {a: {}}",
        "required: [a], properties: {a: {writeOnly: true}}",
        N,
        E,
    ),
    "required readOnly added": ("properties: {}", "required: [a], properties: {a: {readOnly: true}}", N, N),
    "writeOnly property removed": ("required: [a], properties: {a: {writeOnly: true}}", "properties: {}", W, N),
    "default changed": ("type: integer, default: 1", "type: integer, default: 2", W, N),
    "not edited": ("type: string, not: {pattern: a}", "type: string, not: {pattern: b}", W, W),
    "not excludes fewer values": ("type: string, not: {enum: [a, b]}", "type: string, not: {enum: [a]}", N, W),
    "if edited": (f"{AB}, if: {{required: [a]}}, then: false", f"{AB}, if: {{required: [b]}}, then: false", W, W),
    "dependentRequired added": (AB, f"{AB}, dependentRequired: {{a: [b]}}", W, N),
    "dependentSchemas dropped": (f"{AB}, dependentSchemas: {{a: {{required: [b]}}}}", AB, N, W),
    "unevaluatedProperties added": (A, f"{A}, unevaluatedProperties: false", W, N),
    "unevaluatedItems added": ("type: array", "type: array, unevaluatedItems: false", W, N),
    "recursive schema edited": (TREE, TREE.replace("integer", "string"), E, E),
    "recursive items imposed": ("type: array", "items: @Order", E, N),
    "reference broken": (f"items: @Card, {DEFS}", "items: @Card", W, W),
    "unused schema edited": (
        f"{A}, defs: {{Unused: {{type: string}}}}",
        f"{A}, defs: {{Unused: {{type: array}}}}",
        N,
        N,
    ),
}
for type_name, lower, upper in (
    ("number", "minimum", "maximum"),
    ("integer", "exclusiveMinimum", "exclusiveMaximum"),
    ("string", "minLength", "maxLength"),
    ("array", "minItems", "maxItems"),
    ("object", "minProperties", "maxProperties"),
):
    for keyword, loose, tight in ((lower, 2, 3), (upper, 3, 2)):
        absent, prefix = f"type: {type_name}", f"type: {type_name}, {keyword}: "
        EDITS[f"{keyword} imposed"] = (absent, f"{prefix}{tight}", E, N)
        EDITS[f"{keyword} tightened"] = (f"{prefix}{loose}", f"{prefix}{tight}", E, N)
        EDITS[f"{keyword} loosened"] = (f"{prefix}{tight}", f"{prefix}{loose}", N, W)
        EDITS[f"{keyword} dropped"] = (f"{prefix}{tight}", absent, N, W)

REWRITES = {
    "inlined": (f"items: @Text, defs: {{Text: {{{A}}}}}", f"items: {{{A}}}"),
    "allOf flattened": (
        f"allOf: [{{{A}}}, {{properties: {{b: {{type: string}}}}}}, {{required: [a]}}]",
        f"{AB}, required: [a]",
    ),
    "branches reordered and renamed": (UNION, f"oneOf: [@Bank, @Credit], {DEFS.replace('Card', 'Credit')}"),
    "mapped schema renamed": (MAPPED, MAPPED.replace("Card", "Credit")),
    "union distributed": (
        f"{AB}, oneOf: [{{required: [a]}}, {{required: [b]}}]",
        f"oneOf: [{{{AB}, required: [a]}}, {{{AB}, required: [b]}}]",
    ),
    "type list as union": (
        "type: [string, integer], minLength: 1",
        "oneOf: [{type: integer}, {type: string, minLength: 1}]",
    ),
    "enum as constants": ("type: string, enum: [a, b]", "oneOf: [{const: b}, {const: a}]"),
    "object split by an enum property": (KINDS % "a, b", SPLIT),
    "integer range as enum": (RANGE, "type: integer, enum: [1, 2, 3]"),
    "type of map keys written out": (MAP, f"{MAP}, propertyNames: {{type: string}}"),
    "bounded array as tuple": (
        "type: array, maxItems: 1, items: {type: string}",
        "type: array, maxItems: 1, prefixItems: [{type: string}]",
    ),
    "integer as multiples of 1": ("type: integer", "type: number, multipleOf: 1"),
    "integer range split": (INTEGERS, "type: integer, anyOf: [{minimum: 5, maximum: 9}, {minimum: 0, maximum: 4}]"),
    "number range split": (NUMBERS, f"{NUMBERS}, anyOf: [{{maximum: 4.5}}, {{exclusiveMinimum: 4.5}}]"),
    "range split around a constant": (
        "type: number",
        "type: number, anyOf: [{exclusiveMaximum: 0}, {const: 0}, {exclusiveMinimum: 0}]",
    ),
    **{
        f"unrestrictive pattern {pattern}": ("type: string", f"type: string, pattern: '{pattern}'")
        for pattern in (".*", "", "^.*", "[^a]*$", "(ab)?", r"^[\s\S]*$")
    },
    "boolean as enum": ("type: boolean", "enum: [false, true]"),
    "integer bound": ("type: integer, exclusiveMinimum: 0", "type: integer, minimum: 1, multipleOf: 1"),
    "defaults written out": ("type: array", "type: array, minItems: 0, uniqueItems: false, items: {}"),
    "implied type written out": (A, f"type: object, {A}, additionalProperties: true"),
    "annotations": (A, f"{A}, deprecated: true, title: Order, examples: [{{}}]"),
    "condition behind a reference": (
        f"{A}, not: {{required: [a]}}",
        f"{A}, not: @Rule, defs: {{Rule: {{required: [a]}}}}",
    ),
    "recursion unrolled": (TREE, f"{TREE.replace('Order', 'Node')}, defs: {{Node: {{{TREE}}}}}"),
    "remote reference kept": ("$ref: 'https://example.com/a.json'", "allOf: [{$ref: 'https://example.com/a.json'}]"),
}
CONVERSIONS = {
    "nullable": ("type: string, nullable: true", "type: [string, 'null']"),
    "nullable enum": ("type: string, nullable: true, enum: [a]", "type: [string, 'null'], enum: [a, null]"),
    "nullable reference": (f"nullable: true, allOf: [@Card], {DEFS}", f"anyOf: [@Card, {{type: 'null'}}], {DEFS}"),
    "exclusive bound": ("type: number, maximum: 1, exclusiveMaximum: true", "type: number, exclusiveMaximum: 1"),
    "base64": ("type: string, format: byte", "type: string, contentEncoding: base64"),
    "binary": ("type: string, format: binary", "contentMediaType: image/png"),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit_has_the_severity_of_its_direction(project, name):
    old, new, sent, received = EDITS[name]
    expected = {"sent": sent, "received": received, "both": min(sent, received, key=[E, W, N].index)}
    actual = {
        direction: get_severities(project, build_schema_spec(old, direction), build_schema_spec(new, direction))
        for direction in expected
    }
    assert actual == expected


@pytest.mark.parametrize(
    ("name", "old_version"), [*((name, "3.1.0") for name in REWRITES), *((name, "3.0.3") for name in CONVERSIONS)]
)
def test_rewrite_gives_no_finding(project, name, old_version):
    old, new = (REWRITES | CONVERSIONS)[name]
    specs = [build_schema_spec(old, "both", old_version), build_schema_spec(new, "both")]
    assert compare_specs(project, *specs) == compare_specs(project, *reversed(specs)) == []


@pytest.mark.parametrize(("version", "expected"), [("3.0.3", N), ("3.1.0", E)])
def test_siblings_of_a_reference_apply_from_3_1(project, version, expected):
    old = "$ref: '#/components/schemas/Text', defs: {Text: {type: string}}"
    specs = (build_schema_spec(schema, "sent", version) for schema in (old, f"{old}, maxLength: 1"))
    assert get_severities(project, *specs) == expected


def test_nullable_wrapper_is_compared(project):
    old, new = (
        build_schema_spec(f"{flag}allOf: [@Card], {DEFS}", "sent", "3.0.3") for flag in ("nullable: true, ", "")
    )
    assert get_severities(project, old, new) == E


def test_too_many_union_combinations_are_a_warning(project):
    unions = ", ".join(f"{{anyOf: [{{required: [a{index}]}}, {{required: [b{index}]}}]}}" for index in range(30))
    old, new = (build_schema_spec(f"allOf: [{unions}], title: {title}", "sent") for title in "ab")
    [finding] = compare_specs(project, old, new)
    assert (finding["rule"], "too many combinations" in finding["message"]) == ("risky-change", True)


def test_long_chain_of_unions_does_not_exhaust_the_stack(project):
    def build_chain(last_type):
        links = (
            f"S{index}: {{anyOf: [{{properties: {{next: @S{index + 1}}}}}, {{required: [end]}}]}}"
            for index in range(600)
        )
        return build_schema_spec(f"items: @S0, defs: {{{', '.join(links)}, S600: {{type: {last_type}}}}}", "sent")

    assert get_severities(project, build_chain("string"), build_chain("integer")) == E
