"""Edits to parameters, bodies, responses, security, servers and whole operations."""

import pytest

from support.breaking import build_operation_spec, build_spec, compare_specs, get_severities, parse_fragment

E, W, N = "error", "warning", "none"
JSON = "content: {application/json: {schema: {type: string}}}"
JSON_AND_XML = "content: {application/json: {schema: {type: string}}, application/xml: {}}"
ARRAY = "schema: {type: array, items: {type: string}}"
FORM = "requestBody: {content: {application/x-www-form-urlencoded: {schema: {properties: {a: {type: array}}}%s}}}"
MULTIPART = "requestBody: {content: {multipart/form-data: {encoding: {a: {contentType: '%s'}}}}}"
KEY_HEADER = "parameters: [{name: x-key, in: header, required: true, schema: {type: string}}]"
ANY_BODY = "requestBody: {content: {'*/*': {}, %s}}"
SCHEMES = """components: {securitySchemes: {
    key: {type: apiKey, in: header, name: X-Key}, basic: {type: http, scheme: basic},
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://a.example/token'}}},
    partner: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://b.example/token'}}}}}"""


def build_query(fields="schema: {type: string}"):
    return f"parameters: [{{name: q, in: query, {fields}}}]"


def build_header(fields=""):
    return f"responses: {{200: {{headers: {{X-Rate: {{{fields}}}}}}}}}"


# The old and the new operation, and the severities under `paths` and as a webhook or callback.
EDITS = {
    "required parameter added": ("", build_query("required: true"), E, N),
    "optional parameter added": ("", build_query(), N, N),
    "parameter made required": (build_query(), build_query("required: true"), E, N),
    "parameter made optional": (build_query("required: true"), build_query(), N, E),
    "required parameter removed": (build_query("required: true"), "", W, E),
    "optional parameter removed": (build_query(), "", W, W),
    "parameter narrowed": (build_query("schema: {type: number}"), build_query("schema: {type: integer}"), E, N),
    "parameter gains a schema": (build_query(""), build_query("schema: {type: integer}"), E, N),
    "parameter gains a limit": (build_query(""), build_query("schema: {type: string, maxLength: 1}"), E, N),
    "parameter gains a string schema": (build_query(""), build_query(), N, N),
    "parameter type moved into a schema": (build_query("type: integer"), build_query("schema: {type: integer}"), N, N),
    "parameter reference broken": (build_query(), "parameters: [{$ref: '#/missing'}]", W, W),
    "parameter made repeatable": (build_query(), build_query(ARRAY), N, E),
    "array style changed": (build_query(ARRAY), build_query(f"{ARRAY}, style: pipeDelimited"), E, E),
    "array explode changed": (build_query(ARRAY), build_query(f"{ARRAY}, explode: false"), E, E),
    "object style changed": (
        build_query("schema: {type: object}"),
        build_query("schema: {type: object}, style: deepObject"),
        E,
        E,
    ),
    "scalar explode changed": (build_query(), build_query("schema: {type: string}, explode: false"), N, N),
    "style written out": (
        build_query(ARRAY),
        build_query(f"{ARRAY}, style: form, explode: true, required: false"),
        N,
        N,
    ),
    "form encoding changed": (FORM % "", FORM % ", encoding: {a: {explode: false}}", E, E),
    "part media type removed": (MULTIPART % "image/png, image/gif", MULTIPART % "image/png", E, E),
    "part media types widened": (MULTIPART % "image/png, image/gif", MULTIPART % "image/*", N, N),
    "reserved header added": ("", "parameters: [{name: Accept, in: header, required: true}]", N, N),
    "header case changed": (
        build_header("required: true"),
        build_header("required: true").replace("X-Rate", "x-rate"),
        N,
        N,
    ),
    "required response header added": ("responses: {200: {}}", build_header("required: true"), N, E),
    "response header made optional": (build_header("required: true"), build_header(), E, N),
    "required response header removed": (build_header("required: true"), "responses: {200: {}}", E, W),
    "optional response header removed": (build_header(), "responses: {200: {}}", W, W),
    "body made required": (f"requestBody: {{{JSON}}}", f"requestBody: {{{JSON}, required: true}}", E, N),
    "body made optional": (f"requestBody: {{{JSON}, required: true}}", f"requestBody: {{{JSON}}}", N, E),
    "required body added": ("", f"requestBody: {{{JSON}, required: true}}", E, N),
    "optional body added": ("", f"requestBody: {{{JSON}}}", N, N),
    "required body removed": (f"requestBody: {{{JSON}, required: true}}", "", E, E),
    "optional body removed": (f"requestBody: {{{JSON}}}", "", W, E),
    "request media type removed": (f"requestBody: {{{JSON_AND_XML}}}", f"requestBody: {{{JSON}}}", E, E),
    "request media type added": (f"requestBody: {{{JSON}}}", f"requestBody: {{{JSON_AND_XML}}}", N, N),
    "response media type removed": (f"responses: {{200: {{{JSON_AND_XML}}}}}", f"responses: {{200: {{{JSON}}}}}", E, E),
    "response media type added": (f"responses: {{200: {{{JSON}}}}}", f"responses: {{200: {{{JSON_AND_XML}}}}}", N, N),
    "media type widened to a range": (
        "requestBody: {content: {image/png: {}}}",
        "requestBody: {content: {image/*: {}}}",
        N,
        N,
    ),
    "range narrowed": ("requestBody: {content: {image/*: {}}}", "requestBody: {content: {image/png: {}}}", E, N),
    "stricter media type added beside a range": (
        ANY_BODY % "",
        ANY_BODY % "application/json: {schema: {type: object}}",
        E,
        N,
    ),
    "binary media type added beside a range": (
        ANY_BODY % "",
        ANY_BODY % "image/png: {schema: {type: string, format: binary}}",
        N,
        N,
    ),
    "charset added": (
        "requestBody: {content: {text/csv: {}}}",
        "requestBody: {content: {'Text/CSV; charset=utf-8': {}}}",
        N,
        N,
    ),
    "success status removed": ("responses: {200: {}, 204: {}}", "responses: {200: {}}", E, E),
    "success status replaced": ("responses: {200: {}}", "responses: {201: {}}", E, E),
    "success status added": ("responses: {200: {}}", "responses: {200: {}, 202: {}}", W, N),
    "status widened to a range": ("responses: {200: {}}", "responses: {2XX: {}}", N, N),
    "only redirect removed": ("responses: {302: {}}", "responses: {200: {}}", E, E),
    "error status replaced": ("responses: {200: {}, 404: {}, 304: {}}", "responses: {200: {}, 410: {}}", N, N),
    "error body edited": (
        f"responses: {{404: {{{JSON}}}}}",
        f"responses: {{404: {{{JSON.replace('string', 'array')}}}}}",
        E,
        E,
    ),
    "marked deprecated": (build_query(), build_query("deprecated: true") + ", deprecated: true", N, N),
    "operationId and tag renamed": ("operationId: a, tags: [a]", "operationId: b, tags: [b]", N, N),
    "authentication added": ("", "security: [{key: []}]", E, N),
    "required header rewritten as an API key": (KEY_HEADER, "security: [{key: []}]", N, N),
    "API key rewritten as a required header": ("security: [{key: []}]", KEY_HEADER, N, N),
    "optional header rewritten as an API key": (KEY_HEADER.replace("true", "false"), "security: [{key: []}]", E, N),
    "optional API key rewritten as a required header": ("security: [{key: []}, {}]", KEY_HEADER, E, N),
    "query parameter replaced by a header API key": (
        KEY_HEADER.replace("header", "query"),
        "security: [{key: []}]",
        f"{E} {W}",
        E,
    ),
    "scope added": ("security: [{oauth: [a]}]", "security: [{oauth: [a, b]}]", E, N),
    "alternative removed": ("security: [{key: []}, {basic: []}]", "security: [{key: []}]", E, N),
    "second OAuth provider removed": ("security: [{oauth: []}, {partner: []}]", "security: [{oauth: []}]", E, N),
    "anonymous access removed": ("security: [{key: []}, {}]", "security: [{key: []}]", E, N),
    "OR became AND": ("security: [{key: []}, {basic: []}]", "security: [{key: [], basic: []}]", E, N),
    "security dropped": ("security: [{key: []}]", "", N, E),
    "scope dropped": ("security: [{oauth: [a, b]}]", "security: [{oauth: [a]}]", N, E),
    "alternative added": ("security: [{key: []}]", "security: [{basic: []}, {key: []}]", N, E),
}

PATHS = "paths: {/a: {get: {}, put: {}}, /b: {get: {}}}"
SECURED = f"{PATHS}, security: [{{key: [], oauth: []}}], {SCHEMES}"
ID_PATH = "paths: {'/a/{id}': {get: {parameters: [{name: id, in: path, required: true, schema: {type: string}}]}}}"
CALLBACK = "paths: {/a: {post: {callbacks: {done: {'{$url}': {post: {}}}}}}}"
SERVER = "servers: [{url: 'https://a.example/v1'}]"
SPEC_EDITS = {
    "operation removed": (PATHS, PATHS.replace(", put: {}", ""), E),
    "path removed": (PATHS, "paths: {/b: {get: {}}}", E),
    "webhook removed": ("webhooks: {paid: {post: {}}}", "", E),
    "callback removed": (CALLBACK, "paths: {/a: {post: {}}}", E),
    "callback renamed": (CALLBACK, CALLBACK.replace("done", "finished"), N),
    "operation added": ("paths: {/b: {get: {}}}", PATHS, N),
    "path parameter renamed": (ID_PATH, ID_PATH.replace("id", "key"), N),
    "path parameter renamed and narrowed": (ID_PATH, ID_PATH.replace("id", "key").replace("string", "integer"), E),
    "parameter moved to the path": (
        f"paths: {{/a: {{get: {{{build_query()}}}}}}}",
        f"paths: {{/a: {{{build_query()}, get: {{}}}}}}",
        N,
    ),
    "root security added": (f"{PATHS}, {SCHEMES}", SECURED, E),
    "security moved to the root": (
        f"paths: {{/b: {{get: {{security: [{{key: [], oauth: []}}]}}}}}}, {SCHEMES}",
        SECURED,
        N,
    ),
    "key name changed": (SECURED, SECURED.replace("X-Key", "X-Token"), E),
    "key name case changed": (SECURED, SECURED.replace("X-Key", "x-key"), N),
    "key location changed": (SECURED, SECURED.replace("in: header", "in: query"), E),
    "schemes renamed": (SECURED, SECURED.replace("key:", "token:").replace("oauth:", "login:"), N),
    "OAuth URL changed": (SECURED, SECURED.replace("a.example", "c.example"), W),
    "OAuth flow replaced": (SECURED, SECURED.replace("clientCredentials", "password"), E),
    "OAuth flow added": (SECURED, SECURED.replace("flows: {", "flows: {password: {tokenUrl: /token}, "), N),
    "server URL changed": (f"{PATHS}, {SERVER}", f"{PATHS}, {SERVER.replace('v1', 'v2')}", W),
    "server added": (f"{PATHS}, {SERVER}", f"{PATHS}, {SERVER.replace('[', '[{url: /test}, ')}", N),
    "prefix moved to the server": (
        f"{PATHS.replace('/', '/v1/')}, {SERVER.replace('/v1', '')}",
        f"{PATHS}, {SERVER}",
        N,
    ),
}

SWAGGER = """host: a.example, basePath: /v1, schemes: [https], consumes: [application/json],
    produces: [application/json],
    securityDefinitions: {basic: {type: basic}, oauth: {type: oauth2, flow: application,
      tokenUrl: 'https://a.example/token'}},
    security: [{basic: [], oauth: []}],
    paths: {
      /a: {post: {
        parameters: [{name: q, in: query, type: array, items: {type: string}},
          {name: b, in: body, required: true, schema: {type: string}}],
        responses: {200: {schema: {type: string}, headers: {X-Rate: {type: integer}}}}}},
      /b: {post: {
        consumes: [multipart/form-data],
        parameters: [{name: upload, in: formData, type: file, required: true},
          {name: note, in: formData, type: string}]}}}"""
CONVERTED = f"""{SERVER}, {SCHEMES}, security: [{{basic: [], oauth: []}}],
    paths: {{
      /a: {{post: {{
        {build_query(f"{ARRAY}, explode: false")}, requestBody: {{required: true, {JSON}}},
        responses: {{200: {{{JSON}, headers: {{X-Rate: {{schema: {{type: integer}}}}}}}}}}}}}},
      /b: {{post: {{requestBody: {{required: true, content: {{multipart/form-data: {{schema: {{
        required: [upload],
        properties: {{upload: {{type: string, format: binary}}, note: {{type: string}}}}}}}}}}}}}}}}}}"""


def build_webhook_spec(operation):
    return build_spec({"webhooks": {"paid": {"post": parse_fragment(operation)}}} | parse_fragment(SCHEMES))


def build_callback_spec(operation):
    return build_operation_spec({"callbacks": {"paid": {"{$url}": {"post": parse_fragment(operation)}}}}, SCHEMES)


@pytest.mark.parametrize("name", EDITS)
def test_webhooks_and_callbacks_reverse_the_direction(project, name):
    old, new, path_severity, reversed_severity = EDITS[name]
    builders = (lambda operation: build_operation_spec(operation, SCHEMES), build_webhook_spec, build_callback_spec)
    actual = [get_severities(project, build(old), build(new)) for build in builders]
    assert actual == [path_severity, reversed_severity, reversed_severity]


@pytest.mark.parametrize("name", SPEC_EDITS)
def test_edit_outside_an_operation_is_one_finding(project, name):
    old, new, expected = SPEC_EDITS[name]
    assert get_severities(project, build_spec(old), build_spec(new)) == expected


def test_conversion_from_swagger_gives_no_finding(project):
    specs = [build_spec(SWAGGER, "2.0"), build_spec(CONVERTED, "3.0.3")]
    assert compare_specs(project, *specs) == compare_specs(project, *reversed(specs)) == []


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected"),
    [
        ("basePath: /v1", "basePath: /v2", W),
        ("in: query,", "in: query, collectionFormat: multi,", E),
        ("in: query,", "in: query, collectionFormat: csv,", N),
        ("consumes: [application/json]", "consumes: [application/xml]", E),
        ("produces: [application/json]", "produces: [application/xml]", E),
        ("name: note,", "name: note, required: true,", E),
        ("name: note,", "name: note, maxLength: 9,", E),
        ("name: note,", "name: remark,", W),
    ],
)
def test_swagger_fields_are_compared(project, old_text, new_text, expected):
    old, new = build_spec(SWAGGER, "2.0"), build_spec(SWAGGER.replace(old_text, new_text), "2.0")
    assert get_severities(project, old, new) == expected


def test_collection_format_of_a_multipart_field_is_compared(project):
    old = SWAGGER.replace("formData, type: string", "formData, type: array, collectionFormat: csv")
    assert get_severities(project, build_spec(old, "2.0"), build_spec(old.replace("csv", "multi"), "2.0")) == E


def test_form_without_consumes_is_not_replaced_by_a_body(project):
    form, body = (
        build_spec(f"paths: {{/a: {{post: {{parameters: [{{name: a, {fields}}}]}}}}}}", "2.0")
        for fields in ("in: formData, type: string", "in: body, schema: {properties: {a: {type: string}}}")
    )
    assert get_severities(project, form, body) == get_severities(project, body, form) == E


@pytest.mark.parametrize(("type_name", "expected"), [("object", N), ("string", E)])
def test_renamed_querystring_parameter_is_compared(project, type_name, expected):
    paths = "paths: {/a: {get: {parameters: [{name: %s, in: querystring, content: {text/a: {schema: {type: %s}}}}]}}}"
    old, new = build_spec(paths % ("a", "object"), "3.2.0"), build_spec(paths % ("b", type_name), "3.2.0")
    assert get_severities(project, old, new) == expected


def test_recursive_callback_terminates(project):
    callbacks = "callbacks: {again: {$ref: '#/components/callbacks/Again'}}"
    components = "components: {callbacks: {Again: {'{$url}': {post: {%s, %s}}}}}"
    old, new = (
        build_operation_spec(callbacks, components % (callbacks, build_query(f"required: {flag}")))
        for flag in ("false", "true")
    )
    assert get_severities(project, old, new) == E
