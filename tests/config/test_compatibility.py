"""A config for version 0.1.0 must keep loading."""

import tomllib

from anchorgate.config.loader import load_config
from anchorgate.gates.body.config import parse_policy
from anchorgate.gates.body.policy import Anchor
from anchorgate.gates.lockstep.config import parse_bindings
from anchorgate.gates.mandate import config as mandate_config
from anchorgate.gates.openapi import config as openapi_config
from anchorgate.gates.refs import config as refs_config
from support.project import ROOT

CONFIG_PATH = ROOT / "fixtures/config/all-keys-0.1.0.toml"


def select_values(parsed, expected):
    """Return the part of the `parsed` settings that has the keys of `expected`, as TOML data."""
    if isinstance(parsed, Anchor):
        parsed = parsed._asdict() | {parsed.form: parsed.name}
    elif hasattr(parsed, "_asdict"):
        parsed = parsed._asdict()
    if isinstance(expected, dict):
        values = {key.replace("_", "-"): value for key, value in parsed.items()}
        return {key: select_values(values[key], value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [select_values(*items) for items in zip(parsed, expected, strict=True)]
    return parsed


def test_every_key_of_the_first_release_keeps_its_value():
    config = load_config(str(CONFIG_PATH))
    settings = {
        "base": config.base,
        "pr": parse_policy(config, "pr"),
        "review": parse_policy(config, "review"),
        "openapi": openapi_config.parse_config(config),
        "lockstep": parse_bindings(config),
        "refs": refs_config.parse_config(config),
        "mandate": mandate_config.parse_config(config),
        "rules": config.severities.rules,
        "overrides": config.severities.overrides,
    }
    expected = tomllib.loads(CONFIG_PATH.read_text())
    assert select_values(settings, expected) == expected
