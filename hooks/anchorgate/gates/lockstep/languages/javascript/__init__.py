"""The language definition for JavaScript and TypeScript."""

from anchorgate.gates.lockstep.evaluator.language_definition import (
    ComparisonSyntax,
    LanguageDefinition,
    MembershipCall,
    MutationSyntax,
)
from anchorgate.gates.lockstep.evaluator.node_paths import create_operand_path
from anchorgate.gates.lockstep.languages.javascript.declarations import SCOPE_SYNTAX, SUFFIXES, is_exported_value
from anchorgate.gates.lockstep.languages.javascript.expressions import CALL_EVALUATORS, NODE_EVALUATORS

DEFINITION = LanguageDefinition(
    node_evaluators=NODE_EVALUATORS,
    call_evaluators=CALL_EVALUATORS,
    scope_syntax=SCOPE_SYNTAX,
    wrapper_paths={
        **dict.fromkeys(("parenthesized_expression", "as_expression", "satisfies_expression"), "0"),
        **dict.fromkeys(("non_null_expression", "parenthesized_type", "literal_type", "readonly_type"), "0"),
        **dict.fromkeys(("type_query", "type_annotation", "array_type"), "0"),
        "type_assertion": "-1",
    },
    member_access_paths={"member_expression": ("object", "property"), "nested_type_identifier": ("module", "name")},
    subscript_paths={"subscript_expression": ("object", "index")},
    call_paths={"call_expression": ("function", "arguments/*"), "new_expression": ("constructor", "arguments/*")},
    imports_module="javascript",
    function_body_types={"statement_block", "return_statement"},
    mutation_syntax=MutationSyntax(
        suffixes=SUFFIXES,
        needs_import=True,
        is_shared=is_exported_value,
        assignments={
            "assignment_expression": "left",
            "augmented_assignment_expression": "left",
            "update_expression": "argument",
            **dict.fromkeys(("array_pattern", "object_pattern"), "*"),
            "pair_pattern": "value",
        },
        mutating_methods={
            "push",
            "unshift",
            "pop",
            "shift",
            "splice",
            "fill",
            "copyWithin",
            "add",
            "set",
            "delete",
            "clear",
        },
        view_methods={"sort", "reverse"},
        mutating_functions={
            "Object.assign",
            "Object.defineProperty",
            "Object.defineProperties",
            "push.apply",
            "push.call",
            "Reflect.set",
            "Reflect.defineProperty",
            "Reflect.deleteProperty",
        },
        deletions={"unary_expression": create_operand_path("delete")},
    ),
    comparison_syntax=ComparisonSyntax(
        switches={"switch_statement": ("value", "body/switch_case/value")},
        equality_calls={"Object.is"},
        membership_calls={
            **dict.fromkeys((".includes", ".indexOf", ".has", "_.includes"), MembershipCall()),
            **dict.fromkeys((".hasOwnProperty", "Object.hasOwn", "Reflect.has"), MembershipCall(take="keys")),
            "hasOwnProperty.call": MembershipCall(take="keys"),
        },
        normalizing_calls={".toLowerCase", ".toUpperCase", ".trim", ".toString", "String"},
        pattern_calls={".startsWith", ".endsWith", ".includes", ".match", ".test"},
    ),
)
