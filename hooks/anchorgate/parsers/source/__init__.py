"""Source files and their tree-sitter syntax trees."""
