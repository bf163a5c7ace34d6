import os

import pytest
from hypothesis import HealthCheck, settings

from support.project import Project

pytest_plugins = ["support.github"]

# HYPOTHESIS_PROFILE=long searches at random for as long as it is left to run.
relaxed = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", relaxed, derandomize=True, max_examples=60)
settings.register_profile("long", relaxed, derandomize=False, max_examples=10**7)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def project(tmp_path):
    """A directory outside any git repository."""
    return Project(tmp_path / "project")


@pytest.fixture
def repo(project):
    """A repository on `main`, before its first commit."""
    return project.init()
