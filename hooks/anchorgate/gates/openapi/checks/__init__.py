"""Checks that yield the violations of a spec."""
