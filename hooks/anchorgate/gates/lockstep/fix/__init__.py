"""Rewrites a spec's enum from its source, with text edits that preserve the rest of the file."""
