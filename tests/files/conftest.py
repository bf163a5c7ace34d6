import pytest

from support.ticket_sources import OLD_TICKET_SOURCE


@pytest.fixture
def branch(repo):
    """A repository on the branch `work`. The only file on `main` already cites a ticket."""
    repo.commit({"old.js": OLD_TICKET_SOURCE})
    repo.run_git("checkout", "-qb", "work")
    return repo
