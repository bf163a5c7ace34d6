"""Programs and published files that some tests need. `.ci/run` installs them; without them those tests skip."""

import json
import os
import shutil
import sysconfig
from functools import cache

import pytest

from support.project import ROOT

NODE_MODULES = ROOT / os.environ.get("TEST_NODE_MODULES", "node_modules")
POWERSHELL_ENVIRONMENT = {
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
}


def require_program(name):
    search_path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return shutil.which(name, path=search_path) or pytest.skip(f"{name} is not installed")


def require_npm_file(name):
    path = NODE_MODULES / name
    return path if path.exists() else pytest.skip(f"npm has not installed {name}")


@cache
def load_npm_json(name):
    return json.loads(require_npm_file(name).read_bytes())
