"""YAML and JSON documents with source positions."""
