"""One module per language or serializer, which lists the fields of a type."""
