"""File system and git access."""
