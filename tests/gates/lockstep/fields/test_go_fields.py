import pytest

HEADER = 'package shop\nimport ("sync"; "time"; "example.org/outside")\n'
MARSHALER = "\nfunc (value *Base) MarshalJSON() ([]byte, error) { return nil, nil }\n"


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (
            'type Order struct { A int "json:\\"x\\""; B int `xjson:"y"`; C int `json: "z"`; D int `json:"a\\\\b"` }',
            "x B C D",
        ),
        (
            "type Order struct { Left; Right; C int }\ntype Left struct { A, B, C int }\ntype Right struct { A int }",
            "B C",
        ),
        ('type Order struct { Left; Right }\ntype Left struct { A int }\ntype Right struct { B int `json:"A"` }', "A"),
        (
            "type Order struct { L; R; B int }\ntype L struct { Base }\ntype R struct { Base }\n"
            "type Base struct { A int }",
            "B",
        ),
        ('type Order struct { A int `json:"x"`; B int `json:"x"`; C int }', "C"),
        ("type Order struct { *Order; sync.Mutex; A time.Time }", "A"),
        ("type Order struct { Tags; code; error }\ntype Tags []string\ntype code int", "Tags"),
        (
            'type Order struct { base `json:"x"`; Page[int] `json:",inline"` }\ntype base struct { A int }\n'
            "type Page[T any] struct { B T }",
            "x B",
        ),
        ('type Order struct { outside.Base `json:"-"`; A struct { B int } }', "A"),
        ("type Order Base\ntype Base struct { A int }" + MARSHALER, "A"),
    ],
)
def test_serialized_names(check_type, source, names):
    assert check_type({"order.go": HEADER + source + "\n"}, names) == []


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("type Order struct { outside.Base }", "not defined in the repository"),
        ('type Order struct { time.Time `json:"id"` }', "not defined in the repository"),
        ('type Order struct { Base `json:"id"` }\ntype Base struct {}' + MARSHALER, "serializer"),
        ("type Order = Base\ntype Base struct {}" + MARSHALER, "serializer"),
        ("type Order map[string]int", "named fields"),
    ],
)
def test_unknown_fields_are_unreadable(assert_unreadable, source, expected_message):
    assert_unreadable({"order.go": HEADER + source + "\n"}, expected_message)


def test_marshaler_in_another_file_is_found(assert_unreadable):
    files = {
        "order.go": "package shop\ntype Order struct {}\n",
        "json.go": "package shop" + MARSHALER.replace("Base", "Order"),
    }
    assert_unreadable(files, "json.go:2")
