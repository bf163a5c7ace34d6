"""Inspects a repository and writes its initial configuration."""
