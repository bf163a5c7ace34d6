"""The jobs that compare a generated input with one a tenth of its size. Time should grow no faster than the input."""

import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from inputs import create_path_item, serialize_spec, write_files
from measure import Job
from tools import create_anchorgate_command

YAML_HEADER = "openapi: 3.0.3\ninfo: {title: Generated, version: '1'}\n"
GO_SAMPLE = """\
      x-codeSamples:
        - lang: Go
          source: |-
            func main() {
            \trequest := &api.Request{Tags: []string{"web"}}
            \tvar client *api.Client
            \t*request = client.Create(request)
            }
"""
PYTHON_ENUM = 'class Status{n}(Enum):\n    OPEN = "open"\n    CLOSED = "closed"\n'
GO_ENUM = 'type Status{n} string\nconst (\n\tOpen{n} Status{n} = "open"\n\tClosed{n} Status{n} = "closed"\n)\n'
TYPESCRIPT_INTERFACE = "export interface Order{n} {{ id: string; total: number }}\n"

Files = dict[str, str]  # The text by relative path.


class ScalingCase(NamedTuple):
    name: str
    item_count: int
    generate_files: Callable[[int], Files]
    arguments: str
    expected_output: str  # `{count}` stands for the number of items.


def iter_scaling_jobs(work_directory: Path) -> Iterator[Job]:
    for index, case in enumerate(SCALING_CASES):
        directory = work_directory / "scaling" / str(index)
        shutil.rmtree(directory, ignore_errors=True)
        commands = []
        for tool, count in (("anchorgate", case.item_count), ("a tenth of them", case.item_count // 10)):
            write_files(directory / "original" / str(count), case.generate_files(count))
            command = create_anchorgate_command(
                *case.arguments.split(), expected_output=case.expected_output.format(count=f"{count:,}")
            )
            commands.append(command._replace(tool=tool, subdirectory=f"copy/{count}"))
        name = f"`{case.arguments}`: {case.item_count:,} {case.name}"
        # `--fix` edits its input, so each run gets a fresh copy.
        setup_argv = ["cp", "-RT", "original", "copy"]
        yield Job(name, directory, commands[0], baselines=commands[1:], target="10", setup_argv=setup_argv)


def _repeat_text(template: str, count: int) -> str:
    return "".join(template.format(n=number) for number in range(count))


def _generate_operations(count: int) -> Files:
    return {"openapi.json": serialize_spec({f"/p{number}": create_path_item("Fine.") for number in range(count)})}


def _generate_yaml_paths(count: int, operation_fields: str) -> str:
    return "paths:\n" + "".join(f"  /p{number}:\n    get:\n{operation_fields}" for number in range(count))


def _generate_aliases(count: int) -> Files:
    anchor = "x-responses: &responses\n  '200': {description: Fine.}\n"
    operation_fields = f"      description: {'Lists the orders. ' * 10}\n      responses: *responses\n"
    duplicate_key = "      description: Repeated.\n"
    return {"openapi.yaml": YAML_HEADER + anchor + _generate_yaml_paths(count, operation_fields) + duplicate_key}


def _generate_code_samples(count: int) -> Files:
    operation_fields = "      responses:\n        '200': {description: Fine.}\n" + GO_SAMPLE
    return {"openapi.yaml": YAML_HEADER + _generate_yaml_paths(count, operation_fields)}


def _generate_union(count: int) -> Files:
    schemas: dict[str, object] = {
        "Event": {
            "oneOf": [{"$ref": f"#/components/schemas/Event{number}"} for number in range(count)],
            "discriminator": {"propertyName": "kind"},
        }
    }
    for number in range(count):
        name = f"Event{number}"
        own_fields = {"required": ["kind"], "properties": {"kind": {"type": "string", "enum": [name]}}}
        schemas[name] = {"allOf": [{"$ref": "#/components/schemas/Event"}, own_fields], "example": {"kind": name}}
    spec = json.loads(serialize_spec({})) | {"openapi": "3.0.3", "components": {"schemas": schemas}}
    return {"openapi.json": json.dumps(spec, indent=1)}


def _generate_schemas(schema_template: str, count: int) -> Files:
    return {
        "openapi.yaml": f"{YAML_HEADER}paths: {{}}\ncomponents:\n  schemas:\n{_repeat_text(schema_template, count)}"
    }


def _create_enum_generator(language: str, spec_values: str, *, is_bound: bool = True) -> Callable[[int], Files]:
    source_path, header, enum_template = {
        "Python": ("status.py", "from enum import Enum\n", PYTHON_ENUM),
        "Go": ("status.go", "package status\n", GO_ENUM),
    }[language]
    schema_template = f"    Status{{n}}:\n      enum: [{spec_values}]\n"
    if is_bound:
        schema_template += f"      x-lockstep: {source_path}#Status{{n}}\n"
    return lambda count: {
        **_generate_schemas(schema_template, count),
        source_path: header + _repeat_text(enum_template, count),
    }


def _generate_field_bindings(count: int) -> Files:
    schema_template = (
        "    Order{n}:\n      x-lockstep: order.ts#Order{n}\n"
        "      properties:\n        id: {{type: string}}\n        total: {{type: number}}\n"
    )
    return _generate_schemas(schema_template, count) | {"order.ts": _repeat_text(TYPESCRIPT_INTERFACE, count)}


def _generate_comments(count: int) -> Files:
    return {"steps.js": _repeat_text("step({n}); // See #1{n}.\n", count)}


def _generate_sql_rows(count: int) -> Files:
    row_template = "INSERT INTO orders (id, note, total) VALUES ({n}, 'see #1{n} -- paid', 12.50);\n"
    return {"seed.sql": _repeat_text(row_template, count)}


def _generate_long_line(count: int) -> Files:
    items = _repeat_text('["https://example.com/{n}", "see #1{n}"], ', count)
    return {"data.js": f"export default [{items}];\n"}


SCALING_CASES = (
    ScalingCase("operations", 100_000, _generate_operations, "openapi", "1 spec: clean"),
    ScalingCase("YAML aliases and a duplicate key, 5 MB", 20_000, _generate_aliases, "openapi", "1 spec: 1 error"),
    ScalingCase("Go code samples in YAML, 1.6 MB", 5_000, _generate_code_samples, "openapi", "1 spec: clean"),
    ScalingCase("`oneOf` children with examples", 1_000, _generate_union, "openapi", "1 spec: clean"),
    *(
        ScalingCase(f"{language} enums in one file", count, _create_enum_generator(language, values), *expectation)
        for language, count in (("Python", 500), ("Go", 600))
        for values, expectation in (
            ("open, closed", ("lockstep", "{count} bindings: clean")),
            ("open", ("lockstep --fix", "{count} enums fixed")),
        )
    ),
    ScalingCase("field bindings", 1_000, _generate_field_bindings, "lockstep", "{count} bindings: clean"),
    ScalingCase(
        "enums with equal values",
        1_000,
        _create_enum_generator("Python", "open, closed", is_bound=False),
        "lockstep --suggest",
        'symbol = "Status99"',
    ),
    ScalingCase("comments", 100_000, _generate_comments, "refs", "{count} errors"),
    ScalingCase("rows of SQL, 16 MB", 185_000, _generate_sql_rows, "refs", "1 source file: clean"),
    ScalingCase("items on one line of JavaScript, 10 MB", 210_000, _generate_long_line, "refs", "1 source file: clean"),
)
