"""Computes the arguments and standard input that a command line would pass to external programs."""
