"""Source text with an existing ticket reference, and a line with a new one."""

OLD_TICKET_SOURCE = "// old #1001\n" + "".join(f"call{number}();\n" for number in range(10))
NEW_TICKET_LINE = "// new #2002\n"


def get_finding_locations(result):
    assert not result.stderr, result
    return [(path, line) for _, path, line in result.findings]
