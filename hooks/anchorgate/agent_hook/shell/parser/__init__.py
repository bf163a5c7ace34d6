"""Parses a Bash command line into commands and words."""
