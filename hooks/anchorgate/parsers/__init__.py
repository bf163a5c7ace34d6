"""Parsers that two or more features use. They do no I/O."""
