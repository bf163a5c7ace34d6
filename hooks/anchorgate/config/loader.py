"""Finds and parses the config file."""

import os
import re

from anchorgate.config.model import Config, Override, SeverityConfig, Table, to_keyword_arguments
from anchorgate.core.errors import ConfigError, MissingFileError
from anchorgate.files.paths import find_repository_root, iter_ancestors
from anchorgate.files.reading import decode_text
from anchorgate.files.snapshots import Snapshot, WorkingTreeSnapshot, open_working_tree

CONFIG_NAME = "anchorgate.toml"
PYPROJECT_NAME = "pyproject.toml"


def load_config(config_path: str | None, *, snapshot: Snapshot | None = None, directory: str | None = None) -> Config:
    """Load `config_path`, or the nearest config at or above `directory` (default: the working directory).

    The paths in a discovered config are relative to its own directory. Those in `config_path` are relative to the
    repository root.
    """
    directory = directory or os.getcwd()
    snapshot = snapshot or open_working_tree(directory)
    repository_root = find_repository_root(directory)
    if config_path:
        path = os.path.abspath(config_path)
        config = _parse_config(repository_root or directory, path, snapshot)
        if config is None:
            raise ConfigError("no [tool.anchorgate] table found", path)
        return config._replace(is_explicit=True)
    for root in iter_ancestors(directory):
        if config := load_directory_config(root, snapshot):
            return config
        if root == repository_root:
            break
    return Config(repository_root or directory, None, snapshot, None, {}, SeverityConfig({}, ()))


def load_directory_config(root: str, snapshot: Snapshot) -> Config | None:
    """Return the config in the directory `root` itself, or None if it has none."""
    for name in (CONFIG_NAME, PYPROJECT_NAME):
        path = os.path.join(root, name)
        try:
            config = _parse_config(root, path, snapshot)
        except MissingFileError:
            is_dangling_symlink = isinstance(snapshot, WorkingTreeSnapshot) and os.path.islink(path)
            if is_dangling_symlink:
                raise
            continue
        if config is not None:
            return config
    return None


def _parse_config(root: str, path: str, snapshot: Snapshot) -> Config | None:
    """Return the validated config at `path`, or None for a `pyproject.toml` without `[tool.anchorgate]`."""
    content = snapshot.read(path)
    is_pyproject = os.path.basename(path) == PYPROJECT_NAME
    # A pyproject.toml that does not mention anchorgate is ignored, even if it is invalid.
    if is_pyproject and b"anchorgate" not in content:
        return None
    import tomllib  # noqa: PLC0415

    from anchorgate.config.validation import validate_config  # noqa: PLC0415

    text = decode_text(content, path)
    try:
        tables: Table | None = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise _build_syntax_error(str(error), text, path) from None
    if tables and is_pyproject:
        tool_tables = tables.get("tool")
        tables = tool_tables.get("anchorgate") if isinstance(tool_tables, dict) else None
    elif is_pyproject:
        return None
    if tables is None:
        return None
    config = Config(root, path, snapshot, None, tables, SeverityConfig({}, ()), text)
    validate_config(config)
    overrides = tuple(Override(**to_keyword_arguments(table)) for table in tables.get("overrides", ()))
    return config._replace(base=tables.get("base"), severities=SeverityConfig(tables.get("rules", {}), overrides))


def _build_syntax_error(error_message: str, text: str, path: str) -> ConfigError:
    """Name the character at the error's position if it is not ASCII: a no-break space or a curly quote looks valid."""
    import unicodedata  # noqa: PLC0415

    message = f"invalid TOML: {error_message}"
    if error_message.endswith("(at end of document)"):
        return ConfigError(message, path, text.rstrip().count("\n") + 1)
    position = re.search(r"at line (\d+), column (\d+)\)$", error_message)
    if position is None:
        return ConfigError(message, path)
    line, column = map(int, position.groups())
    character = text.split("\n")[line - 1][column - 1 : column]
    if not character.isascii():
        message += f"; the character there is {unicodedata.name(character, ascii(character))}"
    return ConfigError(message, path, line)
