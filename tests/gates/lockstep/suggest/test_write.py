"""`--suggest --write`."""

import pytest

from support.suggestions import build_spec

FILES = {
    "openapi.json": build_spec(Status=["open", "held", "closed"], Size=["small", "medium", "large"]),
    "models.py": "Status = ['open', 'held', 'closed']\nSize = ['small', 'medium', 'large', 'huge']\n",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("anchorgate.toml", None),
        ("anchorgate.toml", b""),
        ("anchorgate.toml", b"[refs] # No final newline."),
        ("anchorgate.toml", b"\xef\xbb\xbf# Ours.\r\n[refs]\r\n"),
        ("pyproject.toml", b"[tool.anchorgate.refs]\n\n[project]\nname = 'shop'\n"),
    ],
)
def test_bindings_are_appended_once_and_existing_text_is_kept(project, name, content):
    project.write(FILES if content is None else FILES | {name: content})
    assert f"# Added 1 binding to {name}." in project.run("lockstep", "--suggest", "--write").stdout
    written_content = (project.path / name).read_bytes()
    assert written_content.startswith(content or b"")
    assert written_content.count(b"\r\n") in (0, written_content.count(b"\n"))
    assert project.run("lockstep", "--suggest", "--write").exit_code == 0
    assert (project.path / name).read_bytes() == written_content
    result = project.run_json("lockstep")
    assert (result.exit_code, result.json["checked"]["bindings"]) == (0, 1)


def test_no_config_is_created_without_a_binding(project):
    assert project.write({"openapi.json": FILES["openapi.json"]}).run("lockstep", "--suggest", "--write").exit_code == 0
    assert not (project.path / "anchorgate.toml").exists()


def test_inline_array_is_left_unchanged(project):
    result = project.write(FILES | {"anchorgate.toml": "lockstep = []\n"}).run("lockstep", "--suggest", "--write")
    assert (result.exit_code, project.read("anchorgate.toml")) == (2, "lockstep = []\n")
    assert "write the bindings as [[lockstep]] tables" in result.stderr


def test_write_requires_suggest(project):
    result = project.run("lockstep", "--write")
    assert (result.exit_code, result.stderr) == (2, "anchorgate: --write requires --suggest\n")
