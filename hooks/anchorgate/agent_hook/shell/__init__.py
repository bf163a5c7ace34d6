"""Static analysis of shell command lines. Nothing is executed."""
