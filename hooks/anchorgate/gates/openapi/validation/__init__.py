"""Validation of specs against meta-schemas, and of values against a spec's schemas."""
