import pytest


@pytest.fixture
def check_bodies(project):
    """Return a function that checks bodies in one run, and returns each one's rule ids without `body-template`.

    An accepted body gets None.
    """

    def check(bodies, *options, kind="pr"):
        files = {f"body{index}.md": body.encode() for index, body in enumerate(bodies)}
        result = project.write(files).run_json(f"{kind}-body", *options, *files)
        assert len(result.json.get("bodies", ())) == len(files), result
        rule_ids_by_body = {}
        for body, body_result in zip(bodies, result.json["bodies"], strict=True):
            rule_ids = [rule for rule, path, _ in result.findings if path == body_result["path"]]
            rule_ids_by_body[body] = (
                None if body_result["ok"] else [rule for rule in rule_ids if rule != "body-template"]
            )
        return rule_ids_by_body

    return check
