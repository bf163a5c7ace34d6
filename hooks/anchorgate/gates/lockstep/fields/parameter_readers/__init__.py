"""One module per language, which lists the inputs that a function accepts."""
