"""Classification of ticket references and of similar text. Each comment is checked in a separate file."""

REFERENCE_BY_COMMENT = {
    "Debounced for #20417": "#20417",
    "(#506)": "#506",
    "Workaround for #8": "#8",
    "Passes if #31 holds": "#31",
    "#4 was fixed upstream": "#4",
    "Closes #444": "#444",
    "Darker since #123456": "#123456",
    "The colour picker lost focus (#4512)": "#4512",
    "Converts to char #8061": "#8061",
    "Mirrors some-org/ui.kit#8": "some-org/ui.kit#8",
    "Avoids numpy#25601": "numpy#25601",
    "See parser#38": "parser#38",
    "修复#1234": "#1234",
    "修复\uff031234": "\uff031234",
    "Issue \uff0317": "Issue \uff0317",
    "Avoids numpy\uff0325601": "numpy\uff0325601",
    "issue(4410)": "issue(4410)",
    "Issue(4410): keeps the focus": "Issue(4410)",
    "See ticket [4410] for the cause": "ticket [4410]",
    "issue_4410": "issue_4410",
    "See issue_4410 for the cause": "issue_4410",
    "issue=2718": "issue=2718",
    "Runs on the main thread #4410": "#4410",
    "Fixes PA-10": "PA-10",
    "Rounds down (PA-210)": "PA-210",
    "Regression test (PA-10)": "PA-10",
    "See SSD-1306 for the init sequence": "SSD-1306",
    "Hotfix 4410": "Hotfix 4410",
    "Fixes # 4410": "Fixes # 4410",
    "Ticket-Nr. 4410": "Ticket-Nr. 4410",
    "Issue nº 4410": "Issue nº 4410",
    "See also #666": "#666",
    "GH-12": "GH-12",
    "GH#12,53497": "GH#12",
    "gh 1234": "gh 1234",
    "GH1234": "GH1234",
    "GH# 1234": "GH# 1234",
    "(GH # 1234)": "GH # 1234",
    "xref GH:1234: order": "GH:1234",
    "See :gh:`1234`": "gh:`1234",
    "Test for issue # 1234": "issue # 1234",
    "Skips text nodes (trac-504)": "trac-504",
    "Jira 1234": "Jira 1234",
    "rdar://1234567": "rdar://1234567",
    "From MR 204": "MR 204",
    "From pull #12": "pull #12",
    "See !204": "!204",
    "Mirrors acme/app!204": "acme/app!204",
    "Described in app/issues/1137": "issues/1137",
    "Keeps the focus (#7)": "#7",
    "Related to #4": "#4",
    "Ticket 7": "Ticket 7",
    "SEC-1042 asks for it": "SEC-1042",
    "The warning #56105 is about": "#56105",
    "todo list order, #2045": "#2045",
    "bpo-356: order": "bpo-356",
    "Undone by MR !20": "MR !20",
    "PAY-2041 rounds down": "PAY-2041",
    "[CORE-7]": "CORE-7",
    "The PAY-20 workaround": "PAY-20",
    "See SHIP-12": "SHIP-12",
    "NODE-4120 leaks": "NODE-4120",
    "UTF-8 broke in WEB-310": "WEB-310",
    "Issue 417": "Issue 417",
    "Issue\xa0417": "Issue\xa0417",
    "issue-28461": "issue-28461",
    "Kept for issue-28461": "issue-28461",
    "Some leak (e.g. #8123)": "#8123",
    "See issues 27 and 30": "issues 27",
    "From PR 9": "PR 9",
    "pull request #3": "pull request #3",
    "[ticket:3601]": "ticket:3601",
    "Bug 60213": "Bug 60213",
    "Part of Epic 31": "Epic 31",
    "Discussion #204": "Discussion #204",
    "See github.com/acme/app/issues/5.": "github.com/acme/app/issues/5",
    "Not a todoList bug, #2045": "#2045",
    "A hack for #2045": "#2045",
    "Sent to XXX.example for #2045": "#2045",
    "ticket-ref-okay is no marker, #2045": "#2045",
    "@ts-expect-error #7341": "#7341",
    "eslint-disable-line #734": "#734",
    "As per ticket trac-8812": "trac-8812",
    "Regression test (#555)": "#555",
    "#777: a reopened dialog keeps its focus": "#777",
    "Bugfix 6120": "Bugfix 6120",
    "issue :2718": "issue :2718",
    "Bug report 4410": "Bug report 4410",
    "Kept for b/123456789": "b/123456789",
    "Siehe #12": "#12",
    "@ts-expect-error CAT-752": "CAT-752",
    "修复 #12": "#12",
    "Rounds down (PAY-20)": "PAY-20",
    "Cached because of PAY-420 only": "PAY-420",
    "Doubled for INFRA-45.": "INFRA-45",
    "Ticket HW-210 swaps the sensor": "HW-210",
    "[#51](https://github.com/acme/app/issues/51)": "https://github.com/acme/app/issues/51",
    "https://acme.atlassian.net/browse/PAY-14 (PAY-14)": "https://acme.atlassian.net/browse/PAY-14",
}
TICKET_URLS = """
https://todo.sr.ht/~acme/shop/417
    https://github.com/acme/app/pull/2210/files
    https://github.com/acme/app/issues/51#issuecomment-1234
    https://git.example.com/a/b/-/merge_requests/19
    https://acme.atlassian.net/browse/SHOP-14
    https://linear.app/acme/issue/IOS-77/crash
    https://dev.azure.com/acme/app/_workitems/edit/88
    https://bugzilla.example.org/show_bug.cgi?id=120045
    https://sourceforge.net/tracker/?func=detail&aid=2926
    https://bugs.python.org/issue14241
    https://crbug.com/1234
    https://compiler.example.org/PR52991
    https://forge.example.org/bugs/index.php?52395
    https://tools.example.org/Bug/view.php?id=7301
    https://rt.example.org/Ticket/Display.html?id=7301
    https://gitee.com/acme/app/issues/I5K2QW
    https://github.com/acme/app/issues#issue/207
    https://sourceforge.net/p/app/feature-requests/31
    https://phabricator.example.org/T12045
""".split()  # noqa: SIM905
NON_REFERENCES = [
    "[worker #48213] INFO started",
    "ARINC-429 word format",
    "背景色 \uff03203040",
    "Step \uff032",
    "issue(100) sends a token",
    "bank.issue(4410)",
    "ticket[100] = 1",
    "issue(4410);",
    "See issue_4410() and issue_4410.rs",
    "fix(issue=2718)",
    "Reads from /search?issue=2718",
    "Thread #1234",
    "Apartment #204",
    "PA-10",
    "Status LED (PA-10)",
    "See SSD-1306 init sequence",
    "RFC 3986, RFC #2585, PEP-8, ISO-8601, ECMA-262, ADR-0004, ADR-19 and EPSG-4326",
    "CVE-2021-1234, CWE-79 and GO-2022-1059",
    "SHA-256, AES-128, SHA3-512, UTF-16 and ISBN-13",
    "PKCS #11, PKCS#12, UAX #29 and Unicode Standard Annex #15",
    "ORA-00932, GPT-5.5, LLVM-12, SSH-2, BSD-3-Clause and UTC-5",
    "See KIP-98, IE9-11, DNS-1123 and Proc. ICML-98",
    "Wraps a QUUX-77 library",
    "SQUARED CJK UNIFIED IDEOGRAPH-5439",
    "Circuit Theory, vol. CT-20",
    "Biometrika, Volume 19, Issue 34",
    'Product("TZ-1002")',
    "The last slot is SIZE-1, of [A-Z0-9]+",
    "Background: #123456",
    "Defaults to #333",
    "From #212529 to #f8f9fa",
    "borderColor='#123'",
    "step #2, attempt #12, line #1200 and the #1 risk",
    "#11: one\n// #12: two\n// #13: three",
    "#1 is a separator followed by #2",
    "Runs at step\n// #12 only",
    "ldr x15, [x17, #28]",
    "&#123; and &#8212;",
    "https://example.com/spec.html#4512 and spec.html#4512",
    "https://github.com/acme/app/blob/main/PAY-12/util.py#L120",
    "https://journal.example.org/volume/34/issue/6",
    "https://example.com/debug/profile?id=3",
    "We issue 30 requests, and it issues 2 more",
    "R = pr0 + pr1, checked by PR01",
    "Builds issue-20727.rs and bug123.go",
    "A copy of pr-30, named 'epic-10030'",
    "Links each reference (e.g. #123)",
    "Kind::Issue33140",
    "Section #15.3.6",
    "Calls issue5242(a) and @issue7563",
    "Reads issue-3494/crlf.rs and issues/1234.md",
    "a = !10, b != 20, Mr 12",
    "Issue 2: too slow",
    "We're #1",
    "Needed since Jira 10",
    "#336699",
    "&amp;#123;",
    "SEC-2, INT-32, 01 JAN-2024 and FY-2024",
    "Stops at iteration #1000",
    "The BMI-270 must be on the second bus",
    "Driver for MPU-9150",
    "See MPU-9150 datasheet",
    "MPU-9150: the I2C address",
    "MPU-9150 defaults\nmpu9150_init();",
    "Reads the IMU (ICM-20648)",
    "CN7-21",
    'A subject, e.g. "Fixes #123"',
    "Writes dir/file#2.txt",
    "EU863-870: 14 dBm",
    "ARIA-128 has 12 rounds",
    "Fetches refs/pull/42/head",
    "e.g. owner/repo#1234",
    "A key such as PROJ-123",
    "https://github.com/OWNER/REPO/issues/42",
    "W, [2024-03-01T09:15:02.120044 #48213]  WARN",
    "背景色 #213547",
    "Hintergrundfarbe #102030",
    "шаг #12",
]
TODO_COMMENTS = [
    "TODO(#4512): drop",
    "FIXME PROJ-19",
    "XXX see acme/db#40",
    "HACK: sleep\n// until #6120\n// and #6121 ship",
    "todo: #4512",
    "@todo #4512",
]


def check_comments(project, comments):
    result = project.write({f"{index}.js": f"// {text}\n" for index, text in enumerate(comments)}).run_json("refs")
    assert not result.stderr
    return [
        (comments[int(finding["path"].removesuffix(".js"))], finding["message"], finding["column"])
        for finding in result.json["findings"]
    ]


def test_each_reference_kind_is_reported_at_its_column(project):
    expected = REFERENCE_BY_COMMENT | {f"<{url}>": url for url in TICKET_URLS}
    assert sorted(check_comments(project, list(expected))) == sorted(
        (comment, f"this comment cites {reference}, which will go stale", comment.index(reference) + 4)
        for comment, reference in expected.items()
    )


def test_non_references_and_todos_are_not_reported(project):
    assert check_comments(project, NON_REFERENCES + TODO_COMMENTS) == []


def test_flag_todos_reports_references_in_todos(project):
    project.write({"anchorgate.toml": "refs.flag-todos = true"})
    assert {comment for comment, _, _ in check_comments(project, TODO_COMMENTS)} == set(TODO_COMMENTS)


def test_todo_ends_at_empty_line_doc_tag_or_code(project):
    source = """
        // TODO: one
        //
        // #4321
        a(); // TODO: two,
             // see #4322
        b(); // TODO: three
        // #4321
        // TODO: four
        c(); // #4321
        /** TODO: five
         * @see #4321 */
        // #4321
        // TODO: six

        // #4321
        const TODO = 1; // #4321
        """
    assert [line for _, _, line in project.write({"a.js": source}).run_json("refs").findings] == [
        3,
        7,
        9,
        11,
        12,
        15,
        16,
    ]
