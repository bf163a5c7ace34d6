"""Parses Markdown into the lines that GitHub renders."""
