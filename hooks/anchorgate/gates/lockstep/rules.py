"""The lockstep gate's rules."""

from anchorgate.core.rules import Rule

ENUM_DRIFT = Rule(
    "enum-drift",
    "A value is in the spec but not in the source, or the reverse.",
    "Add it to the side that lacks it, or list it under the binding's `ignore`. "
    "`anchorgate lockstep --fix` rewrites the spec from the source, and exits with code 1 if it changed a file.",
)
FIELD_DRIFT = Rule(
    "field-drift",
    "A property or parameter is in the spec but not in the bound type or function, or the reverse.",
    "Add it to the side that lacks it, correct its serialized name, or list it under the binding's `ignore`. "
    "`anchorgate lockstep --fix` does not change properties.",
)
UNUSED_IGNORE = Rule(
    "unused-ignore",
    "An entry under a binding's `ignore` exempts nothing.",
    "Remove the entry, so that it cannot hide a later drift.",
    default_severity="warning",
)
UNBOUND_ENUM = Rule(
    "unbound-enum",
    "A change adds an enum of two or more values, with no binding, to a spec that has bindings.",
    "Nothing keeps the new enum equal to the code. "
    "`anchorgate lockstep --suggest --write` binds it if it identifies the source. "
    "If the repository has no source for it, set the rule to `off` for its pointer in `[[overrides]]`.",
    default_severity="warning",
)
STALE_BINDING = Rule(
    "stale-binding",
    "A binding's file, pointer or symbol does not exist.",
    "Correct the binding, or remove it.",
    is_configurable=False,
)
UNREADABLE_VALUES = Rule(
    "unreadable-values",
    "The bound values cannot be evaluated without running the code, or are defined more than once.",
    "Write them as literals, or bind to a constant that contains them.",
    is_configurable=False,
)

RULES = (ENUM_DRIFT, FIELD_DRIFT, UNUSED_IGNORE, UNBOUND_ENUM, STALE_BINDING, UNREADABLE_VALUES)
