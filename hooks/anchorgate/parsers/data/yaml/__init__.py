"""YAML loaders and position lookup."""
