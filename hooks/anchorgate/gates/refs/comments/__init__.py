"""Locates the comments in a source file."""
