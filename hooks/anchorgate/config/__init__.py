"""Loads and validates the config file."""
