"""The `[refs]` table, the marker, and skipped files."""

import pytest

REFERENCE_COMMENT = "// see #4321\n"


def get_reported_references(result):
    assert not result.stderr, result
    return [finding["message"].removeprefix("this comment cites ").split(",")[0] for finding in result.json["findings"]]


def test_custom_keys_replace_the_key_heuristic(project):
    project.write({"anchorgate.toml": 'refs.keys = ["SEC", "QA"]', "a.py": "# SEC-12, the QA-1 case, PAY-2041, #4321"})
    assert get_reported_references(project.run_json("refs")) == ["SEC-12", "QA-1", "#4321"]


def test_custom_patterns_match_only_in_comments_and_only_once(project):
    padding = "é" * 370
    project.write(
        {
            "anchorgate.toml": r"refs.patterns = ['\bb/\d+', '(?i)tâche \d+$', 'PAY-\d+', 'never\s+split']",
            "a.js": f"a('b/1'); // b/22 PAY-2041 TÂCHE 7\n// {padding} b/333333333333 never\nsplit(); // TODO b/4\n",
        }
    )
    assert get_reported_references(project.run_json("refs")) == ["b/22", "PAY-2041", "TÂCHE 7", "b/333333333333"]


def test_allowed_references_are_not_reported(project):
    project.write(
        {
            "anchorgate.toml": r"refs.allow = ['github\.com/python/', '^numpy/numpy#', '^#12$']",
            "a.py": "# https://github.com/python/mypy/issues/1 numpy/numpy#5, see #12, see #123, acme/app#5",
        }
    )
    assert get_reported_references(project.run_json("refs")) == ["#123", "acme/app#5"]


@pytest.mark.parametrize(
    ("setting", "expected_message"),
    [
        ("patterns = ['(a']", 'refs.patterns: "(a" is not an RE2 expression: missing ): (a'),
        ("allow = ['(?<=a)b']", 'refs.allow: "(?<=a)b" is not an RE2 expression'),
        ("allow = ['a|']", "matches the empty string"),
    ],
)
def test_invalid_pattern_is_a_config_error(project, setting, expected_message):
    result = project.write({"anchorgate.toml": f"refs.{setting}"}).run("refs")
    assert result.exit_code == 2
    assert result.stderr.startswith("anchorgate: anchorgate.toml:1: ")
    assert expected_message in result.stderr


def test_marker_in_a_comment_suppresses_only_its_line(project):
    source = """
        // #4321 and #4322 (ticket-ref-ok: no other record)
        /* TICKET-REF-OK */ a(); // #4321
        a("ticket-ref-ok"); // #4321
        // ticket-ref-ok
        // TODO: #4321 ticket-ref-ok
        a("#4321"); // ticket-ref-ok
        // Add `ticket-ref-ok` to keep one.
        a("ticket-ref-ok");
        """
    unused = [("unused-ticket-ref-ok", "a.js", line) for line in (4, 5, 6)]
    assert project.write({"a.js": source}).run_json("refs").findings == [("ticket-ref", "a.js", 3), *unused]


def test_configured_severities_are_applied(project):
    project.write({"a.js": "// ticket-ref-ok\n", "b.js": REFERENCE_COMMENT})
    assert project.run("refs", "a.js").exit_code == 0
    project.write({"anchorgate.toml": 'rules = { ticket-ref = "warning", unused-ticket-ref-ok = "error" }'})
    assert [finding["severity"] for finding in project.run_json("refs").json["findings"]] == ["error", "warning"]


def test_skipped_files_are_counted_even_when_named(repo):
    excluded = ["a/x.dist.js", "old/a/b.js", "a/gen/b.js"]
    generated = ["vendor/a.js", "lib/api.js"]
    checked = ["a/old/b.js", "vendor/ours.js"]
    repo.write(dict.fromkeys([*excluded, *generated, *checked, "notes.md"], REFERENCE_COMMENT)).write(
        {
            "anchorgate.toml": 'refs.exclude = ["*.dist.js", "old/**", "gen/"]',
            ".gitattributes": "vendor/** linguist-vendored\nvendor/ours.js -linguist-vendored\n",
            "lib/.gitattributes": "api.js linguist-generated=true\n",
            "video.ts": b"G\0\0" + REFERENCE_COMMENT.encode(),
        }
    )
    assert [path for _, path, _ in repo.run_json("refs").findings] == checked
    assert repo.run("refs", *excluded, *generated, "notes.md", "video.ts").stdout == (
        "Checked 0 source files: clean. Skipped 1 file in a language it does not know, 1 binary file, "
        "2 vendored or generated files, 3 excluded files.\n"
    )


def test_staged_files_use_the_staged_gitattributes(repo):
    repo.write(
        {"a.js": REFERENCE_COMMENT, "b.js": REFERENCE_COMMENT, ".gitattributes": "a.js linguist-generated"}
    ).run_git("add", "-A")
    repo.write({".gitattributes": "b.js linguist-generated"})
    assert repo.run_json("refs", "--staged").findings == [("ticket-ref", "b.js", 1)]


@pytest.mark.parametrize("name", ["anchorgate.toml", "other.toml"])
def test_config_files_have_no_excerpts(project, name):
    config = 'pr.hidden = [{ heading = "Zanzibar" }] # since #4321'
    result = project.write({name: config, "sub/anchorgate.toml": config}).run("refs", "--config", name)
    assert result.stdout.count("ticket-ref this comment") == 2
    assert "Zanzibar" not in result.stdout


def test_empty_keys_turn_key_guessing_off(project):
    project.write({"anchorgate.toml": "refs.keys = []", "a.py": "# See PAY-2041 and #4321."})
    assert get_reported_references(project.run_json("refs")) == ["#4321"]


OWN_REFERENCES = [
    "#4321",
    "fixes#4321",
    "shop#4321",
    "Acme/Shop#5",
    "PAY-2041",
    "https://github.com/acme/shop/pull/5",
    "https://git.example.com/group/acme/shop/-/issues/5",
    "https://acme.atlassian.net/browse/PAY-5",
    "https://linear.app/team/issue/PAY-5",
]
EXTERNAL_REFERENCES = [
    "numpy#25601",
    "acme/shopping#5",
    "other/shop!51",
    "bpo-4321",
    "[#4321](https://github.com/acme/library/issues/4321)",
    "https://bugzilla.example.org/show_bug.cgi?id=5",
    "https://issues.example.org/jira/browse/HIVE-5",
]


@pytest.mark.parametrize(
    ("setting", "remote_url"),
    [
        ("", "git@github.com:acme/shop.git"),
        ("", "https://git.example.com/group/acme/shop/"),
        ('repository = "acme/shop"', "https://github.com/acme/shopping"),
    ],
)
def test_allow_external_reports_only_the_references_of_the_project(repo, setting, remote_url):
    repo.run_git("remote", "add", "origin", remote_url)
    source = "".join(f"# See {reference}\n" for reference in OWN_REFERENCES + EXTERNAL_REFERENCES)
    repo.write({"anchorgate.toml": f"[refs]\nallow-external = true\n{setting}", "a.py": source})
    assert get_reported_references(repo.run_json("refs")) == OWN_REFERENCES


def test_allow_external_without_a_repository_is_a_config_error(repo):
    result = repo.write({"anchorgate.toml": "refs.allow-external = true", "a.py": "# a"}).run("refs")
    assert result.exit_code == 2
    assert "needs a git remote, or refs.repository" in result.stderr


def test_next_line_marker_suppresses_only_the_next_line(project):
    source = """
        // ticket-ref-ok-next-line
        // #4321
        // #4321
        // #4321 ticket-ref-ok-next-line
        a("ticket-ref-ok-next-line");
        // #4321
        """
    findings = project.write({"a.js": source}).run_json("refs").findings
    assert [(rule, line) for rule, _, line in findings] == [
        ("ticket-ref", 3),
        ("ticket-ref", 4),
        ("unused-ticket-ref-ok", 4),
        ("ticket-ref", 6),
    ]


def test_vendored_and_generated_files_are_skipped_by_default(repo):
    license_header = "/*\n" + " * Licensed under the terms of the license.\n" * 30 + " */\n"
    skipped_headers = {
        "vendor/a.js": "",
        "a/third_party/a.js": "",
        "a.min.js": "",
        "pnpm-lock.yaml": "",
        "gradlew": "#!/bin/sh\n",
        "bundle.js": "a();" * 1000,
        "a.go": "// Code generated by a tool. DO NOT EDIT.\n",
        "A.java": f"{license_header}package a;\n// This file was automatically generated.\n",
        "A.cs": "// <auto-generated/>\n",
        "client.py": "# Shop API\n#\n# Generated by: a tool\n# ",
    }
    checked_headers = {
        "vendor/ours/a.js": "",
        "unmarked.js": "// @generated\n",
        "data.js": f"a('{'b' * 4000}');",
        "ids.js": "// Auto-generated IDs are unique, and are\n// generated by the caller. Do not sort them.\n",
        "conf.js": "// Not all values are present in this\n// autogenerated file.\n",
        "Shop.psd1": "#\n# Module manifest for module 'Shop'\n#\n# Generated by: Shop team\n#\n# ",
        "order.js": "// Do not edit the order.\n",
        "generator.js": "write(`\n// Code generated by a tool. DO NOT EDIT.\n`);",
    }
    repo.write({path: header + REFERENCE_COMMENT for path, header in (skipped_headers | checked_headers).items()})
    repo.write(
        {"anchorgate.toml": 'refs.exclude = ["!vendor/ours/"]', ".gitattributes": "unmarked.js -linguist-generated"}
    )
    assert {path for _, path, _ in repo.run_json("refs").findings} == set(checked_headers)
    assert "Skipped 10 vendored or generated files." in repo.run("refs", *skipped_headers).stdout
