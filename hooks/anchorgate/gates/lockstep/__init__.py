"""The lockstep gate, which compares the values in a spec with the values in source code."""
