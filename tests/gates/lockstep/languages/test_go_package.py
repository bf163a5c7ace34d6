"""Other files of a Go package can add constants or a serializer to a type, or mutate a variable."""

import pytest


@pytest.fixture
def constant_siblings(project):
    project.write(
        {
            "more.go": 'package s\nconst B State = "b"\nconst Far Mode = elsewhere.Mode\n',
            "s_test.go": 'package s\nconst Fake State = "fake"\n',
            "tool.go": 'package main\nconst Other State = "other"\n',
            "inner/s.go": 'package s\nconst Inner State = "inner"\n',
        }
    )


CONSTANT_SOURCE = 'package s\ntype State string\ntype Mode string\nconst A State = "a"\nconst Near Mode = "a"\n'


@pytest.mark.usefixtures("constant_siblings")
@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "State"}, ["a", "b"]),
        ({"symbol": "State", "take": "names"}, ["A", "B"]),
    ],
    ids=str,
)
def test_constants_in_sibling_files_are_included(assert_binding_values, selector, expected_values):
    assert_binding_values("s.go", CONSTANT_SOURCE, selector, expected_values)


@pytest.mark.usefixtures("constant_siblings")
def test_computed_constant_in_sibling_file_is_unreadable(assert_binding_error):
    assert_binding_error("s.go", CONSTANT_SOURCE, {"symbol": "Mode"}, "`elsewhere` is not defined")


@pytest.fixture
def mutation_siblings(project):
    source = """
        package s
        func init() { grown = append(grown, "c"); table["c"] = 1; use(kept) }
        func f() { kept := []string{}; kept = append(kept, "c") }
    """
    project.write({"more.go": source})


MUTATION_SOURCE = 'package s\nvar grown, kept = []string{"a"}, []string{"a", "b"}\nvar table = map[string]int{"a": 1}\n'


@pytest.mark.usefixtures("mutation_siblings")
def test_reads_and_shadowing_in_sibling_file_are_ignored(assert_binding_values):
    assert_binding_values("s.go", MUTATION_SOURCE, {"symbol": "kept"}, ["a", "b"])


@pytest.mark.usefixtures("mutation_siblings")
@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "grown"}, "modifies it after its declaration"),
        ({"symbol": "table", "take": "keys"}, "modifies it after its declaration"),
    ],
    ids=str,
)
def test_mutation_in_sibling_file_is_reported(assert_binding_error, selector, expected_message):
    assert_binding_error("s.go", MUTATION_SOURCE, selector, expected_message)


@pytest.fixture
def serializer_siblings(project):
    project.write({"gen.go": "package s\nfunc (f *Far) MarshalText() ([]byte, error) { return names[*f], nil }\n"})


SERIALIZER_SOURCE = """
    package s
    const (Named0 Named = iota; Named1)
    const (Far0 Far = iota; Far1)
    const (Plain0 Plain = iota; Plain1)
    const (Printed0 Printed = iota; Printed1)
    const (TextA Text = "a"; TextB Text = "b")
    const LoudA Loud = "a"
    func (n Named) MarshalJSON() ([]byte, error) { return json.Marshal(n.String()) }
    func (p Plain) MarshalJSON() ([]byte, error) { return json.Marshal(int(p)) }
    func (p Printed) String() string { return names[p] }
    func (t Text) MarshalText() ([]byte, error) { return []byte(t), nil }
    func (l Loud) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(l))), nil }
"""


@pytest.mark.usefixtures("serializer_siblings")
@pytest.mark.parametrize(
    ("selector", "expected_values"),
    [
        ({"symbol": "Plain"}, [0, 1]),
        ({"symbol": "Printed"}, [0, 1]),
        ({"symbol": "Text"}, ["a", "b"]),
        ({"symbol": "Loud"}, ["A"]),
        ({"symbol": "Named", "take": "names"}, ["Named0", "Named1"]),
    ],
    ids=str,
)
def test_simple_serializer_is_evaluated(assert_binding_values, selector, expected_values):
    assert_binding_values("s.go", SERIALIZER_SOURCE, selector, expected_values)


@pytest.mark.usefixtures("serializer_siblings")
@pytest.mark.parametrize(
    ("selector", "expected_message"),
    [
        ({"symbol": "Named"}, "custom serializer"),
        ({"symbol": "Far"}, "custom serializer"),
    ],
    ids=str,
)
def test_custom_serializers_are_unreadable(assert_binding_error, selector, expected_message):
    assert_binding_error("s.go", SERIALIZER_SOURCE, selector, expected_message)
