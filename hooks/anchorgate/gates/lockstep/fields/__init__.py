"""`take = "fields"`: the property names of a schema or an operation, and the field names of a type or a function."""
