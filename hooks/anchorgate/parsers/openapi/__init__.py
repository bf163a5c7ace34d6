"""The object model of an OpenAPI spec, with its references resolved."""
