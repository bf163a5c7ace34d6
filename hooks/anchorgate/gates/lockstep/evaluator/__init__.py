"""Language-independent static evaluation of constants in source code."""
