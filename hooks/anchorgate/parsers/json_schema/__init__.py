"""JSON Schema validation with one message per cause."""
