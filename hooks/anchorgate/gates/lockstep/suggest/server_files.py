"""Determines which source files are the server, and not its tests, migrations, clients, tools or front end."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import IntEnum
from functools import cache, cached_property

from anchorgate.gates.lockstep.suggest.terms import NAME_WORD
from anchorgate.parsers.source.languages import LANGUAGE_BY_SUFFIX, get_suffix

# Besides test, vendored and generated code. `example` is omitted, because Java packages start with `com/example`.
EXCLUDED_DIRECTORY = re.compile(
    r"\..*|examples|samples|docs?|scripts|bench(?:marks?|es)|fuzz|testing|test[_-]?(?:utils?|helpers?|support|infra)"
    r"|.+[_-]tests?|migrations?|migrate|alembic|seeds"
    r"|(?:.+[._-])?(?:clients?|sdks?|cli|connectors?)|(?:client|sdk)[._-].+|.+ctl",
    re.IGNORECASE,
)
# A client, a migration with a Flyway version or a timestamp, a UI story, a copy of the spec, or a build script.
EXCLUDED_FILE_NAME = re.compile(
    r"(?:(?:.*[._-])?client|.*(?:Api|API|Http|HTTP|Rest|REST)Client|V\d+(?:_\d+)*__.+|\d{10,}[_-].+"
    r"|.+\.(?:stories|openapi|swagger))\.\w+|.+\.(?:rake|gemspec|podspec|kts)"
)
WEB_WORDS = frozenset(("assets", "frontend", "javascript", "static", "ui", "web", "webapp", "webui", "website", "www"))
MOBILE_WORDS = frozenset(("android", "ios", "mobile"))
COMPONENT_SUFFIXES = (".jsx", ".tsx", ".vue", ".svelte", ".component.ts", ".html", ".css", ".scss", ".hbs")
UI_PACKAGES = frozenset(
    ("react", "react-native", "preact", "vue", "nuxt", "svelte", "solid-js", "lit", "ember-source", "@angular/core")
)
SERVER_PACKAGES = frozenset(("express", "fastify", "koa", "hono", "restify", "elysia", "@hapi/hapi", "@nestjs/core"))
# The route handlers of a full-stack framework, such as Next.js, Nuxt or SvelteKit.
SERVER_DIRECTORY_SUFFIXES = ("/server", "/backend", "/pages/api", "/app/api", "/routes/api")
PROTOBUF_FAMILY = "protobuf"  # A few files in it can define the types of a server in any language.
MIN_PROJECT_FILE_COUNT = 10
MIN_LANGUAGE_SHARE = 0.1  # Of the file count of the most common language.


class Role(IntEnum):
    SERVER = 0
    WEB = 1  # Its JavaScript and TypeScript files are a front end.
    FRONT_END = 2
    EXCLUDED = 3


class ServerFileSelector:
    """Classifies `paths`, the files under `root`.

    `read_manifest` reads a `package.json`. `classify_path` returns None unless a relative path is test, vendored or
    generated code.
    """

    def __init__(
        self,
        root: str,
        paths: Iterable[str],
        spec_paths: Iterable[str],
        read_manifest: Callable[[str], bytes],
        classify_path: Callable[[str], str | None],
    ) -> None:
        self._root = root
        self._paths = list(paths)
        self._manifest_paths = {path for path in self._paths if path.endswith(f"{os.sep}package.json")}
        self._read_manifest = read_manifest
        self._classify_path = classify_path
        self._spec_directories = {os.path.dirname(path) for path in spec_paths}
        self._spec_ancestors = {
            ancestor for directory in self._spec_directories for ancestor in self._list_ancestors(directory)
        }
        self._roles_by_directory: dict[str, Role] = {}

    def select_paths(self) -> list[str]:
        """Return the server's source files or, if there is no server, the front end's."""
        server_languages: dict[str, str] = {}
        front_end_paths = []
        for path in self._paths:
            directory, _, file_name = path.rpartition(os.sep)
            role = self._get_directory_role(directory)
            if role is Role.EXCLUDED or (language := _get_language_family(file_name)) is None:
                continue
            if EXCLUDED_FILE_NAME.fullmatch(file_name) or self._classify_path(file_name):
                continue
            is_web_file = role is Role.WEB and language == "javascript"
            if is_web_file or role is Role.FRONT_END or file_name.endswith(COMPONENT_SUFFIXES):
                front_end_paths.append(path)
            else:
                server_languages[path] = language
        main_languages = self._find_main_languages(server_languages) | {PROTOBUF_FAMILY}
        return [path for path, language in server_languages.items() if language in main_languages] or front_end_paths

    def _find_main_languages(self, language_by_path: dict[str, str]) -> set[str]:
        """Return the common languages of the repository and of each spec's project. The others are in tools."""
        counts_by_directory: dict[str, Counter[str]] = defaultdict(Counter)
        file_counts = Counter((path.rpartition(os.sep)[0], language) for path, language in language_by_path.items())
        for (directory, language), file_count in file_counts.items():
            for ancestor in self._spec_ancestors.intersection(self._list_ancestors(directory)):
                counts_by_directory[ancestor][language] += file_count
        project_counts = [counts_by_directory[self._root]]
        for directory in self._spec_directories:
            ancestor_counts = (counts_by_directory[ancestor] for ancestor in self._list_ancestors(directory))
            project_counts += [counts for counts in ancestor_counts if counts.total() >= MIN_PROJECT_FILE_COUNT][:1]
        return {
            language
            for counts in project_counts
            for language, file_count in counts.items()
            if file_count >= MIN_LANGUAGE_SHARE * max(counts.values())
        }

    def _get_directory_role(self, directory: str) -> Role:
        if directory not in self._roles_by_directory:
            self._roles_by_directory[directory] = self._classify_directory(directory)
        return self._roles_by_directory[directory]

    def _classify_directory(self, directory: str) -> Role:
        parent, _, name = directory.rpartition(os.sep)
        role = Role.SERVER
        if len(directory) > len(self._root):
            role = self._get_directory_role(parent)
        # The name of a directory that contains a spec is ignored, so `examples/shop/` can have a spec and its server.
        if role is not Role.EXCLUDED and directory not in self._spec_ancestors:
            if self._classify_path(f"{name}/"):
                return Role.EXCLUDED
            role = max(role, _classify_directory_name(name))
        if role > Role.WEB:
            return role
        if directory.replace(os.sep, "/").endswith(SERVER_DIRECTORY_SUFFIXES):
            return Role.SERVER
        manifest_path = f"{directory}{os.sep}package.json"
        if manifest_path not in self._manifest_paths:
            return role
        manifest = self._read_manifest(manifest_path)
        # A front end may have a server framework as a development dependency, for a mock server.
        if SERVER_PACKAGES & _list_dependencies(manifest, "dependencies"):
            return Role.SERVER
        # A package of shared types may depend on a UI framework too, but it has no components.
        ui_packages = UI_PACKAGES & _list_dependencies(manifest, "dependencies", "devDependencies", "peerDependencies")
        if ui_packages and directory in self._component_ancestors:
            return Role.WEB
        # A workspace package does not inherit the dependencies of the root package.
        return role if directory in self._spec_ancestors else self._classify_package_path(directory)

    @cached_property
    def _component_ancestors(self) -> set[str]:
        directories = {path.rpartition(os.sep)[0] for path in self._paths if path.endswith(COMPONENT_SUFFIXES)}
        return {ancestor for directory in directories for ancestor in self._list_ancestors(directory)}

    def _classify_package_path(self, directory: str) -> Role:
        ancestors = set(self._list_ancestors(directory)) - self._spec_ancestors
        return max(_classify_directory_name(os.path.basename(ancestor)) for ancestor in ancestors)

    def _list_ancestors(self, directory: str) -> list[str]:
        """Return `directory` and its ancestors up to the root, innermost first."""
        ancestors = [directory]
        while len(ancestors[-1]) > len(self._root):
            ancestors.append(ancestors[-1].rpartition(os.sep)[0])
        return ancestors


@cache
def is_excluded_for_spec(source_path: str, spec_path: str) -> bool:
    """Return whether `source_path` is in a directory, such as `clients/`, that is searched only for another spec."""
    relative_path = os.path.relpath(source_path, os.path.dirname(spec_path))
    names = (name for name in relative_path.split(os.sep)[:-1] if name != os.pardir)
    return any(map(EXCLUDED_DIRECTORY.fullmatch, names))


def _classify_directory_name(name: str) -> Role:
    if EXCLUDED_DIRECTORY.fullmatch(name):
        return Role.EXCLUDED
    words = {word.lower() for word in NAME_WORD.findall(name)}
    if words & MOBILE_WORDS:
        return Role.FRONT_END
    if words & WEB_WORDS:
        return Role.WEB
    return Role.SERVER


def _list_dependencies(manifest: bytes, *section_names: str) -> set[str]:
    """Return the package names in the given sections of a `package.json`, or none if it is malformed."""
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        sections = json.loads(manifest)
        return {name for section_name in section_names for name in sections.get(section_name, ())}
    return set()


def _get_language_family(path: str) -> str | None:
    """Return the name that languages of one platform share, or None if lockstep cannot read the file `path`."""
    if path.endswith(".proto"):
        return PROTOBUF_FAMILY
    language = LANGUAGE_BY_SUFFIX.get(get_suffix(path))
    if language is None:
        return None
    if language.evaluator_module == "kotlin":
        return "java"
    return language.evaluator_module
