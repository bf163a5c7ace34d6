"""On generated repositories and changes, every entry point reports exactly the errors that the change injects."""

import json
import random

import pytest

from support.ci import Change
from support.in_process import run_in_process

SPEC_NAMES = ("openapi.json", "api/shop.json", "docs/v1/orders.yaml")
SOURCE_NAMES = ("a.py", "lib/b.py", "lib/c.py")


class Model:
    """A project whose schemas each have a valid or an invalid type, and whose functions may cite a ticket."""

    def __init__(self, rng):
        self.rng = rng
        self.prefix = rng.choice(["", "service/"])
        self.spec_name = rng.choice(SPEC_NAMES)
        self.schemas = [self.create_schema(index) for index in range(5)]
        self.functions = [
            {"id": index, "file": rng.choice(SOURCE_NAMES), "value": 0, "cites": rng.random() < 0.5}
            for index in range(5)
        ]
        self.statuses = ["open", "paid"]

    def create_schema(self, index):
        layout = self.rng.choice(["inline", "component", "file"])
        return {"id": index, "name": f"Schema{index}", "layout": layout, "is_broken": self.rng.random() < 0.5}

    def refactor(self):
        """Apply one edit that introduces no error."""
        rng = self.rng
        schema, function = rng.choice(self.schemas), rng.choice(self.functions)
        edits = [
            lambda: schema.update(name=f"{schema['name']}V2"),
            lambda: schema.update(layout=rng.choice(["inline", "component", "file"])),
            lambda: rng.shuffle(self.schemas),
            lambda: setattr(self, "spec_name", rng.choice(SPEC_NAMES)),
            lambda: function.update(file=rng.choice(SOURCE_NAMES)),
            lambda: function.update(value=rng.randrange(100)),
            lambda: rng.shuffle(self.functions),
        ]
        rng.choice(edits)()

    def inject_errors(self):
        """Repair some old errors, add some of the same kinds elsewhere, and return the rules of those."""
        rules = []
        for items, flag, rule in (
            (self.schemas, "is_broken", "invalid-value"),
            (self.functions, "cites", "ticket-ref"),
        ):
            for item in self.rng.sample(items, self.rng.randrange(3)):
                item[flag] = not item[flag]
                if item[flag]:
                    rules.append(rule)
        if self.rng.random() < 0.3:
            self.statuses.append("held")
            rules.append("enum-drift")
        return sorted(rules)

    def render_files(self):
        files = self.render_spec_files() | {"anchorgate.toml": "", "status.py": f"STATUSES = {self.statuses}\n"}
        for function in self.functions:
            comment = f"  # Step {function['id']} works around #4821." if function["cites"] else ""
            text = f"def step{function['id']}():\n    return {function['value']}{comment}\n"
            files[function["file"]] = files.get(function["file"], "") + text
        return {self.prefix + name: content for name, content in files.items()}

    def render_spec_files(self):
        to_root = "../" * self.spec_name.count("/")
        components = {"Status": {"enum": ["open", "paid"], "x-lockstep": f"{to_root}status.py#STATUSES"}}
        files, paths = {}, {}
        for schema in self.schemas:
            body = {
                "properties": {"id": {"type": "strng" if schema["is_broken"] else "string"}},
                "title": str(schema["id"]),
            }
            if schema["layout"] == "component":
                components[schema["name"]] = body
                body = {"$ref": f"#/components/schemas/{schema['name']}"}
            elif schema["layout"] == "file":
                files[f"parts/{schema['name']}.json"] = body
                body = {"$ref": f"{to_root}parts/{schema['name']}.json"}
            response = {"description": "OK", "content": {"application/json": {"schema": body}}}
            paths[f"/items{schema['id']}"] = {"get": {"responses": {"200": response}}}
        header = {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}}
        files[self.spec_name] = header | {"paths": paths, "components": {"schemas": components}}
        return {name: json.dumps(data, indent=1) for name, data in files.items()}


@pytest.mark.parametrize("seed", range(25))
def test_entry_points_agree_and_report_only_injected_errors(repo, seed):
    def get_findings(*arguments, env=None):
        result = run_in_process(repo, *arguments, "--format", "json", env=env)
        assert not result.stderr, result
        return sorted(result.findings)

    model = Model(random.Random(seed))
    old_files = model.render_files()
    change = Change(repo, old_files, {})
    for _ in range(5):
        model.refactor()
    expected_rules = model.inject_errors()
    for name in old_files:
        (repo.path / name).unlink()
    repo.write(model.render_files())

    findings = get_findings("preflight")
    assert [rule for rule, _, _ in findings] == expected_rules

    repo.run_git("add", "-A")
    commit_env = {"GIT_INDEX_FILE": ".git/index"}
    assert get_findings("preflight", "--hook", env=commit_env) == findings
    names = repo.run_git("diff", "--cached", "--name-only", "--diff-filter=d").split()
    hooks = (("openapi", "--hook", *names), ("lockstep",), ("refs", "--new", "--hook", *names))
    assert sorted(finding for hook in hooks for finding in get_findings(*hook, env=commit_env)) == findings

    change.head = repo.commit()
    push_env = {
        "PRE_COMMIT_REMOTE_NAME": "origin",
        "PRE_COMMIT_FROM_REF": change.base,
        "PRE_COMMIT_TO_REF": change.head,
    }
    assert get_findings("preflight", "--hook", env=push_env) == findings
    assert get_findings("preflight", "--hook") == findings
    assert sorted(change.run_pr_event().findings) == findings
