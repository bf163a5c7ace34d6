"""Imports jsonschema-rs without `email.utils`, which would take a quarter of a hook's run time."""

from anchorgate.parsers.import_stubs import stub_module

# The library imports `email.utils`, and through it `socket` and other modules, only to parse its own build date.
with stub_module("email.utils", parsedate_to_datetime=str):
    from jsonschema_rs import ValidationError, validator_for

__all__ = ["ValidationError", "validator_for"]
