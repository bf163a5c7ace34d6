"""The OpenAPI gate's rules."""

from anchorgate.core.rules import Rule

PARSE_ERROR = Rule(
    "parse-error",
    "A spec is not valid YAML or JSON.",
    "Nothing else in the file can be checked until it parses. A YAML tag such as `!include` is an error too, because "
    "OpenAPI allows only the tags of JSON's types.",
    is_configurable=False,
)
UNKNOWN_VERSION = Rule(
    "unknown-version",
    "A spec does not declare Swagger 2.0, or OpenAPI 3.0, 3.1 or 3.2.",
    "The version determines which rules apply. Declare it at the top level, such as `openapi: 3.1.0` or `swagger: "
    '"2.0"`.',
    is_configurable=False,
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    "A mapping has the same key twice.",
    'Most parsers keep the last value and drop the other. `200` and `"200"` are the same key.',
)
MISSING_FIELD = Rule(
    "missing-field",
    "An object is missing a field that the specification requires.",
    "Add the field.",
)
UNKNOWN_FIELD = Rule(
    "unknown-field",
    "An object has a field that the specification does not define.",
    "Correct its spelling or its indentation. A custom field must start with `x-`.",
)
INVALID_VALUE = Rule(
    "invalid-value",
    "A value is not one that the specification allows.",
    "The message lists the allowed values or types.",
)
INVALID_NAME = Rule(
    "invalid-name",
    "The name of a component, header, link, encoding, media type or response is not allowed.",
    "A component name may contain ASCII letters, digits, `.`, `-` and `_`. An encoding name must be a property of "
    "the schema. A header name must be an HTTP token; before 3.2 a violation is a warning. A link name that is not "
    "a valid component name is also a warning, as are a malformed media type and a 2.0 status code outside 100 to "
    "599. In 2.0, the key of a response's example must be in its operation's `produces`.",
)
BROKEN_REF = Rule(
    "broken-ref",
    "A `$ref` cannot be resolved, points outside the repository, or resolves to the wrong kind of object.",
    "Correct the path or the pointer. A path is relative to the file that contains the `$ref`. An object of the "
    "wrong kind that is also valid as the expected kind is a warning.",
)
MISPLACED_REF = Rule(
    "misplaced-ref",
    "A `$ref` works only with a bundler.",
    "It replaces a value that the specification requires inline, such as an operation, `properties` or a "
    "description; or its pointer passes through another `$ref`, or is relative to the root file. Inline the value "
    'or correct the pointer. If a bundler builds your spec, set `misplaced-ref = "off"` under `[rules]`: targets '
    "are checked either way.",
)
UNCHECKED_REF = Rule(
    "unchecked-ref",
    "A reference is remote, so its target was not checked.",
    "anchorgate does not fetch remote files. Copy the file into the repository and reference the copy.",
    default_severity="warning",
)
UNCHECKED_SCHEMA = Rule(
    "unchecked-schema",
    "A schema uses an unknown dialect, so its keywords were not checked.",
    "The supported dialects are OpenAPI's own, and JSON Schema from draft 4 to 2020-12.",
    default_severity="warning",
)
INVALID_PATH = Rule(
    "invalid-path",
    "A path has an unmatched brace, a query string, a fragment, or a duplicate parameter.",
    "Declare the parts of a query string as parameters. Before 3.2, a fragment and a duplicate parameter are warnings.",
)
EQUIVALENT_PATHS = Rule(
    "equivalent-paths",
    "Two paths differ only in the names of their parameters.",
    "`/books/{id}` and `/books/{isbn}` match the same requests. Merge their operations under one path.",
)
PATH_PARAMETER = Rule(
    "path-parameter",
    "A path template does not match its path parameters.",
    "Each `{name}` needs a parameter with `in: path` and `required: true`, on the path or on each of its "
    "operations, and each such parameter needs its `{name}`.",
)
DUPLICATE_PARAMETER = Rule(
    "duplicate-parameter",
    "A list has two parameters with the same name and location.",
    "Remove one. An operation may still override a parameter of its path. Two headers that differ only in letter "
    "case are a warning.",
)
CONFLICTING_PARAMETERS = Rule(
    "conflicting-parameters",
    "An operation takes parameters that cannot be sent together.",
    "In 2.0, a `body` parameter excludes a second one and any `formData` parameter, and a file parameter requires a "
    "form media type. In 3.2, a `querystring` parameter excludes a second one and any `query` parameter.",
)
DUPLICATE_OPERATION_ID = Rule(
    "duplicate-operation-id",
    "Two operations have the same `operationId`.",
    "A generated client would lose one of them. Rename one. Webhooks and callbacks count too.",
)
LINK_TARGET = Rule(
    "link-target",
    "A link's `operationId` or `operationRef` does not resolve to an operation, or it reads an undeclared parameter.",
    "Correct the name or the pointer. In a pointer, a path's `/` is written `~1`. `$request.path.NAME` and "
    "`$request.query.NAME` must name a parameter of the operation that has the link.",
)
UNDEFINED_SECURITY = Rule(
    "undefined-security",
    "A security requirement names a scheme that is not declared, or lists scopes for one that has none.",
    "Declare the scheme under `components.securitySchemes`, or `securityDefinitions` in 2.0. Before 3.1, the list "
    "of scopes must be `[]` for every scheme type except OAuth and OpenID Connect.",
)
UNDEFINED_SCOPE = Rule(
    "undefined-scope",
    "A security requirement lists an OAuth scope that its scheme does not declare.",
    "Correct the scope, or add it to the scheme.",
    default_severity="warning",
)
SERVER_VARIABLE = Rule(
    "server-variable",
    "A server's URL uses a variable that is not defined, or a variable's default is not in its enum.",
    "Define the variable or correct the default. In 3.0, an empty enum or a default outside the enum is a warning.",
)
DUPLICATE_TAG = Rule(
    "duplicate-tag",
    "Two tags have the same name.",
    "Merge them.",
)
TAG_PARENT = Rule(
    "tag-parent",
    "A tag's parent does not exist, or the chain of parents is circular.",
    "Correct the parent.",
)
DISCRIMINATOR = Rule(
    "discriminator",
    "A discriminator mapping does not resolve to a schema, or the discriminator property is optional.",
    "A mapping's value is a schema's name or a reference. With `oneOf` or `anyOf`, a mapped schema must be "
    "listed there, or extend one that is. In 2.0 the schema must define and require the property. In 3.0 and 3.1 an "
    "optional or undefined property is a warning. "
    "In 3.2 a property that is not required needs a `defaultMapping`; that is a warning if no schema defines the "
    "property.",
)
DUPLICATE_ENUM_VALUE = Rule(
    "duplicate-enum-value",
    "An enum lists a value twice.",
    'Remove one. `1` and `1.0` are the same value, while `1`, `"1"` and `true` are three.',
)
ENUM_TYPE = Rule(
    "enum-type",
    "A value of an `enum` or `const` does not have the schema's type.",
    "The schema can never accept that value. Correct the type or the value. In YAML, a string that looks like a "
    "number, `true` or `null` needs quotes.",
)
INVALID_DEFAULT = Rule(
    "invalid-default",
    "A default is not valid against its schema.",
    "Correct the default, or widen the schema. A default that matches several schemas of a `oneOf` is a warning.",
)
IMPOSSIBLE_REQUIRED = Rule(
    "impossible-required",
    "A schema requires a property that it forbids.",
    "Define the property or remove it from `required`. `additionalProperties: false` considers only the sibling "
    "`properties`, not those of another `allOf` entry.",
)
IMPOSSIBLE_SCHEMA = Rule(
    "impossible-schema",
    "A schema's keywords contradict each other.",
    "A lower bound exceeds its upper bound, an enum is empty, `allOf` combines incompatible types, or a property is "
    "both `readOnly` and `writeOnly`. From 3.1 the last is a warning.",
)
INVALID_PATTERN = Rule(
    "invalid-pattern",
    "A `pattern` is not a valid regular expression.",
    "Only syntax that every engine rejects is reported, such as an unclosed bracket.",
    default_severity="warning",
)
INVALID_EXAMPLE = Rule(
    "invalid-example",
    "An example is not valid against its schema.",
    "Readers copy examples, and mock servers send them. The first error in each example is reported.",
    default_severity="warning",
)
IGNORED_FIELD = Rule(
    "ignored-field",
    "A field is allowed, but has no effect.",
    "Examples are the siblings of a `$ref`, `properties` on an array, `nullable` from 3.1, a server variable "
    "that the URL does not use, a header parameter named `Accept`, `Content-Type` or `Authorization`, and in 3.0 the "
    "request body of a GET or DELETE.",
    default_severity="warning",
)
LIKELY_TYPO = Rule(
    "likely-typo",
    "A schema keyword or required property is unknown, and similar to a known one.",
    "JSON Schema ignores unknown keywords and allows any name in `required`, so a validator does not detect the typo.",
    default_severity="warning",
)
HOUSE_RULE = Rule(
    "house-rule",
    "A field or response that the config requires is missing.",
    "Add it. The requirements are `required` and `required-responses` under `[openapi]`.",
)

RULES = (
    PARSE_ERROR,
    UNKNOWN_VERSION,
    DUPLICATE_KEY,
    MISSING_FIELD,
    UNKNOWN_FIELD,
    INVALID_VALUE,
    INVALID_NAME,
    BROKEN_REF,
    MISPLACED_REF,
    UNCHECKED_REF,
    UNCHECKED_SCHEMA,
    INVALID_PATH,
    EQUIVALENT_PATHS,
    PATH_PARAMETER,
    DUPLICATE_PARAMETER,
    CONFLICTING_PARAMETERS,
    DUPLICATE_OPERATION_ID,
    LINK_TARGET,
    UNDEFINED_SECURITY,
    UNDEFINED_SCOPE,
    SERVER_VARIABLE,
    DUPLICATE_TAG,
    TAG_PARENT,
    DISCRIMINATOR,
    DUPLICATE_ENUM_VALUE,
    ENUM_TYPE,
    INVALID_DEFAULT,
    IMPOSSIBLE_REQUIRED,
    IMPOSSIBLE_SCHEMA,
    INVALID_PATTERN,
    INVALID_EXAMPLE,
    IGNORED_FIELD,
    LIKELY_TYPO,
    HOUSE_RULE,
)
