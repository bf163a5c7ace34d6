"""The note that counts the references from before a change."""

import pytest

OLD_SOURCE = "a = 1  # see #4821\nb = 2  # see #4822\n"
NOTE = "left out 2 ticket references from before the change; `anchorgate refs FILE` shows all"


@pytest.mark.parametrize(("severity", "expected_notes"), [("error", [NOTE]), ("off", [])])
def test_old_references_in_changed_files_are_counted(repo, severity, expected_notes):
    repo.commit({"a.py": OLD_SOURCE, "b.py": OLD_SOURCE, "anchorgate.toml": f'rules.ticket-ref = "{severity}"\n'})
    repo.write({"a.py": f"{OLD_SOURCE}c = 3  # see #4823\n"})
    assert repo.run_json("refs", "--base", "HEAD").json["notes"] == expected_notes
