"""Checks OpenAPI descriptions against the specification."""
