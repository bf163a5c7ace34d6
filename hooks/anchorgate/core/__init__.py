"""Findings, errors, reports, rules and message formatting."""
