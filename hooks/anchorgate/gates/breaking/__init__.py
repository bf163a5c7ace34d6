"""The breaking-change gate: compares each spec with its base version."""
