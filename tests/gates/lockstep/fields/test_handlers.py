import pytest

FASTAPI = """\
from typing import Annotated
from fastapi import Depends, Header, Query, Request
from pydantic import BaseModel, Field
class Body(BaseModel):
    total: int = Field(validation_alias="totalCents")
def paginate(limit: int = 1): pass
"""


@pytest.mark.parametrize(
    ("path", "source", "names"),
    [
        ("tools.js", "function create(a, b = 1) { return a.length }", "a b"),
        ("tools.js", "export const create = withAuth(async ({ a, 'b-c': b }, context) => a)", "a b-c"),
        ("tools.js", "function create(id, { a } = {}) {}", "id a"),
        (
            "tools.js",
            "function create(args) { const { a } = args ?? {}; if (!args) return; return args.b + args['c'] }",
            "a b c",
        ),
        ("tools.js", "function create(body) { send(body) }", "body"),
        ("tools.ts", "interface Input { a: 1; b: 1 } function create(this: Api, input: Input) { send(input) }", "a b"),
        ("tools.ts", "interface Input { a: 1; b: 1 } function create({ a }: Input) {}", "a"),
        ("tools.py", "def create(a, /, b: int, *, c=1): pass", "a b c"),
        ("tools.py", "class Api:\n    @staticmethod\n    def create(a): pass", "a"),
        ("tools.py", FASTAPI + "def create(body: Body | None, request: Request): pass", "totalCents"),
        ("tools.py", FASTAPI + "def create(body: Body): pass", "body"),
        ("tools.py", FASTAPI + 'def create(a: Annotated[int, Query(alias="x")], b_c=Header()): pass', "x b-c"),
        ("tools.py", FASTAPI + "def create(page=Depends(paginate), user=Depends(oauth)): pass", "limit"),
    ],
)
def test_input_names(check_handler, path, source, names):
    assert check_handler({path: source}, names) == []


def test_positional_parameter_with_another_name_is_drift(check_handler):
    findings = check_handler({"tools.js": "function create(orderId) { send(orderId) }"}, "order_id")
    assert [finding["rule"] for finding in findings] == ["field-drift", "field-drift"]
    assert check_handler({"tools.js": "function create(orderId) {}"}, "order_id", case="snake") == []


def test_property_that_the_handler_never_reads_is_drift(check_handler):
    [finding] = check_handler({"tools.js": "function create(args) { return args.a }"}, "a b")
    assert finding["message"] == '"b" is in this operation but not in create'


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("tools.js", "function create({ a, ...rest }) {}"),
        ("tools.js", "function create(args) { send(args) }"),
        ("tools.js", "function create(a) { send(arguments) }"),
        ("tools.js", "function create(req, res) { res.send(req.query.a) }"),
        ("tools.py", "def create(a, **options): pass"),
        ("tools.go", "package tools\nfunc create(a int) {}\n"),
    ],
)
def test_unknown_inputs_are_unreadable(check_handler, path, source):
    assert [finding["rule"] for finding in check_handler({path: source}, "a")] == ["unreadable-values"]


def test_open_parameter_list_can_cover_the_spec(check_handler):
    files = {"tools.py": "def create(a, **options): pass"}
    assert check_handler(files, "a", relation="spec-in-source") == []
    [finding] = check_handler(files, "a b", relation="spec-in-source")
    assert (finding["rule"], '"b"' in finding["message"]) == ("unreadable-values", True)
