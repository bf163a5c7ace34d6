"""Extracts body requests from `gh` command lines."""
