"""Suggests bindings: identifies each enum's source by name, then compares the values with the gate's evaluator."""
