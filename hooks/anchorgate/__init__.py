"""Lint gates for repositories where people and coding agents write pull requests."""

__version__ = "0.2.0"
