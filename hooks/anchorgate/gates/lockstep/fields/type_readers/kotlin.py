"""Kotlin classes use the serializers of the JVM, and can extend Java classes."""

from anchorgate.gates.lockstep.fields.type_readers.java import CASE_CONVERTERS, read_fields

__all__ = ["CASE_CONVERTERS", "read_fields"]
