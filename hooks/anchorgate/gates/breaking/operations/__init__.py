"""Compares operations. Swagger 2.0 and OpenAPI 3 are read into the same types first."""
