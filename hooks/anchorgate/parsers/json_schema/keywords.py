"""Groups of JSON Schema keywords."""

NUMBER_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
COUNT_LIMITS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
LIMITS = (*NUMBER_LIMITS, *COUNT_LIMITS)
# The exclusive form of each limit: a boolean flag before OpenAPI 3.1, and a number from 3.1.
EXCLUSIVE_KEYWORDS = {"minimum": "exclusiveMinimum", "maximum": "exclusiveMaximum"}
