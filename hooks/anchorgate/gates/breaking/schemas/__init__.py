"""Compares the sets of values that two schemas accept."""
