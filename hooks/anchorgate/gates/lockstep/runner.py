"""Reads and compares both sides of every configured and inline binding."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from anchorgate.core.errors import CannotCheck, MissingFileError
from anchorgate.core.findings import Location, RelatedLocation
from anchorgate.core.report import Report
from anchorgate.files.paths import is_data_file, to_absolute_path
from anchorgate.files.reading import normalize_newlines
from anchorgate.files.snapshots import WorkingTreeSnapshot
from anchorgate.gates.base import RunContext
from anchorgate.gates.lockstep.compare import check_drift, check_unused_ignores
from anchorgate.gates.lockstep.config import Binding, parse_bindings
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.gates.lockstep.value_set import (
    BindingError,
    Comparison,
    ValueSet,
    create_stale_binding_error,
    merge_value_sets,
)
from anchorgate.project.documents import DocumentCache

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.evaluator.repository import Repository
    from anchorgate.gates.lockstep.fields.spec_fields import SpecFields
    from anchorgate.parsers.data.references import DocumentNode
    from anchorgate.parsers.openapi.directions import Uses

INLINE_BINDING_KEY = b"x-lockstep"
SPEC_PATH_KEYWORDS = ("api", "swagger", "spec", "schema")
MAX_PREFETCHED_SOURCE_COUNT = 16


def _has_spec_keyword(relative_path: str) -> bool:
    return any(keyword in relative_path.lower() for keyword in SPEC_PATH_KEYWORDS)


def has_inline_binding_key(documents: DocumentCache, path: str) -> bool:
    """Return whether the bytes of `path` contain `x-lockstep`, without parsing the file."""
    with suppress(CannotCheck):
        return documents.snapshot.is_file(path) and INLINE_BINDING_KEY in documents.snapshot.read(path)
    return False


class BindingChecker:
    """Reads and compares both sides of each binding. An instance is used for one `check_all` call."""

    def __init__(self, context: RunContext) -> None:
        self._documents = context.documents
        self._config = context.config
        self._bindings = parse_bindings(context.config)
        self._report = Report("bindings")
        self._sources = SourceCache(context.scope.snapshot, context.config.root)
        self._searched_paths: set[str] = set()
        self._uses_by_path: dict[str, Uses] = {}
        self.comparisons: list[Comparison] = []  # One for each binding whose two sides are readable.
        self.bound_nodes: list[DocumentNode] = []  # What the bindings select in YAML and JSON files.

    @cached_property
    def _repository(self) -> "Repository":
        from anchorgate.gates.lockstep.evaluator.repository import Repository  # noqa: PLC0415

        return Repository(self._sources)

    def check_all(self) -> Report:
        with self._prefetch_file_list():
            self._prefetch_sources()
            for binding in self._bindings:
                with self._catch_binding_errors():
                    self._check_configured_binding(binding)
        for error in self._documents.pattern_errors:
            self._report.add_error(error)
        for path in self._find_spec_paths():
            with self._catch_binding_errors():
                self._check_inline_bindings(path)
        return self._report

    def _prefetch_sources(self) -> None:
        """Start parsing the first sources on other cores while the specs are read."""
        for binding in self._bindings[:MAX_PREFETCHED_SOURCE_COUNT]:
            with suppress(CannotCheck):  # The check of the binding reports it.
                path = to_absolute_path(binding.source, self._config.root)
                if not is_data_file(path) and (source := self._sources.get(path)):
                    source.start_parsing()

    @contextmanager
    def _prefetch_file_list(self) -> Iterator[None]:
        """List the working tree in a thread while the block runs. The snapshot caches the list."""
        snapshot = self._documents.snapshot
        needs_listing = self._documents.spec_patterns is None and isinstance(snapshot, WorkingTreeSnapshot)
        if not (self._bindings and needs_listing):
            yield
            return
        from threading import Thread  # noqa: PLC0415

        def list_files() -> None:
            with suppress(CannotCheck):  # Spec discovery reports it.
                snapshot.list_files(self._config.root)

        thread = Thread(target=list_files)
        thread.start()
        yield
        thread.join()

    def _find_spec_paths(self) -> list[str]:
        """Return the project's specs, and the other likely schema files that contain `x-lockstep`."""
        root = self._config.root
        spec_paths = self._documents.spec_paths
        other_paths = {to_absolute_path(binding.spec, root) for binding in self._bindings}.difference(spec_paths)
        has_binding = partial(has_inline_binding_key, self._documents)
        if self._documents.spec_patterns is None:
            paths = set(self._documents.data_files).difference(spec_paths)
            schema_paths = [path for path in paths if _has_spec_keyword(path[len(root) :]) and has_binding(path)]
            other_paths |= set(schema_paths).difference(self._documents.finder.classify_specs(schema_paths))
        return [*spec_paths, *filter(has_binding, sorted(other_paths))]

    def _check_configured_binding(self, binding: Binding) -> None:
        from anchorgate.parsers.data.references import get_root_node  # noqa: PLC0415

        spec_path = to_absolute_path(binding.spec, self._config.root)
        try:
            document = self._documents.load_document(spec_path)
        except MissingFileError:
            index = [table["spec"] for table in self._config.tables["lockstep"]].index(binding.spec)
            line = self._config.find_line("lockstep", index, "spec")
            location = Location(self._config.path or self._config.root, line)
            raise create_stale_binding_error(f"a binding's spec, {binding.spec}, does not exist", location) from None
        self._compare_sides(binding, get_root_node(document), spec_path, self._config.root)

    def _check_inline_bindings(self, spec_path: str) -> None:
        has_key = INLINE_BINDING_KEY in self._documents.snapshot.read(spec_path)
        if not has_key and not self._documents.can_have_external_refs(spec_path):
            return
        from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY, find_binding_nodes  # noqa: PLC0415
        from anchorgate.gates.lockstep.spec_values import require_parsed  # noqa: PLC0415
        from anchorgate.parsers.data.references import get_root_node  # noqa: PLC0415

        for document in self._documents.load_spec(spec_path).documents.values():
            if BINDING_KEY not in document.text or document.path in self._searched_paths:
                continue
            self._searched_paths.add(document.path)
            require_parsed(document)
            for node in find_binding_nodes(get_root_node(document)):
                with self._catch_binding_errors():
                    self._check_inline_binding(node, spec_path)

    def _check_inline_binding(self, node: "DocumentNode", spec_path: str) -> None:
        from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY, parse_inline_binding  # noqa: PLC0415

        binding = parse_inline_binding(node)
        directory = os.path.dirname(node.document.path)
        if not self._documents.is_in_bounds(to_absolute_path(binding.source, directory), spec_path):
            message = f"{binding.source} is outside the repository, so it was not read"
            raise create_stale_binding_error(message, node.get_location(BINDING_KEY))
        self._compare_sides(binding, node, spec_path, directory)

    def _compare_sides(self, binding: Binding, start: "DocumentNode", spec_path: str, directory: str) -> None:
        """Compare the values under `start` with those of the binding's sources, which are relative to `directory`."""
        from anchorgate.gates.lockstep.spec_values import read_spec_values  # noqa: PLC0415

        load_part = partial(self._documents.load_part, spec_path)
        if binding.take == "fields":
            from anchorgate.gates.lockstep.fields.spec_fields import read_spec_fields  # noqa: PLC0415

            spec_fields = read_spec_fields(start, binding.pointer, load_part)
            spec_values = spec_fields.value_set
            read_source = partial(self._read_source_fields, spec_path=spec_path, spec_fields=spec_fields)
        else:
            spec_values = read_spec_values(start, binding.pointer, load_part)
            read_source = partial(self._read_source_values, spec_path=spec_path, spec_values=spec_values)
        self.bound_nodes += spec_values.nodes
        members = binding.list_union_members()
        source_values = merge_value_sets(
            [self._read_side(member, directory, read_source, spec_values) for member in members]
        )
        self.bound_nodes += source_values.nodes
        comparison = Comparison(binding, spec_values, source_values)
        self.comparisons.append(comparison)
        self._report.findings += [*check_drift(comparison), *check_unused_ignores(comparison)]
        self._report.checked["bindings"] += 1

    def _read_side(
        self, binding: Binding, directory: str, read_source: Callable[[Binding, str], ValueSet], spec_values: ValueSet
    ) -> ValueSet:
        """Return the values of one source. A `BindingError` also shows the spec's side."""
        path = to_absolute_path(binding.source, directory)
        try:
            return read_source(binding, path)
        except RecursionError:
            self._repository.reset()
            raise CannotCheck("the bound values nest too deeply to read", path) from None
        except MissingFileError:
            message = f"the source of these values, {binding.source}, does not exist"
            raise create_stale_binding_error(message, spec_values.get_location()) from None
        except BindingError as error:
            spec_location = RelatedLocation(spec_values.get_location(), "bound to these values")
            error.finding = error.finding._replace(related=(*error.finding.related, spec_location))
            raise

    def _read_source_values(self, binding: Binding, path: str, spec_path: str, spec_values: ValueSet) -> ValueSet:
        if is_data_file(path):
            from anchorgate.gates.lockstep.data_source import read_data_values  # noqa: PLC0415

            load_part = partial(self._documents.load_part, spec_path)
            return read_data_values(binding, self._documents.load_document(path), load_part)
        if binding.source_pointer is not None:
            raise CannotCheck("source-pointer is for a JSON or YAML file; for code, use symbol", path)
        values = [item.value for item in spec_values.items]
        if path.endswith(".proto"):
            from anchorgate.gates.lockstep.proto_source import read_proto_values  # noqa: PLC0415

            return read_proto_values(binding, path, normalize_newlines(self._documents.snapshot.read(path)), values)
        from anchorgate.gates.lockstep.selectors import list_supported_languages, read_source_values  # noqa: PLC0415

        source = self._sources.get(path)
        if source is None or source.language.evaluator_module is None:
            language_names = ", ".join(list_supported_languages())
            raise CannotCheck(
                f"lockstep reads only JSON, YAML, Protocol Buffers and these languages: {language_names}", path
            )
        return read_source_values(binding, self._repository.get_evaluator(source), values)

    def _read_source_fields(self, binding: Binding, path: str, spec_path: str, spec_fields: "SpecFields") -> ValueSet:
        from anchorgate.gates.lockstep.fields.source_fields import load_evaluator, read_source_fields  # noqa: PLC0415

        evaluator = load_evaluator(self._repository, path, spec_fields)
        return read_source_fields(binding, evaluator, spec_fields, partial(self._get_uses, spec_path))

    def _get_uses(self, spec_path: str) -> "Uses":
        from anchorgate.parsers.openapi.directions import collect_uses  # noqa: PLC0415

        if spec_path not in self._uses_by_path:
            # A fragment file has no operations, so those of the specs that include it decide.
            paths = [path for path in self._documents.spec_paths if self._documents.is_affected(path, {spec_path})]
            specs = map(self._documents.load_spec, paths or [spec_path])
            self._uses_by_path[spec_path] = set.union(*map(collect_uses, specs))
        return self._uses_by_path[spec_path]

    @contextmanager
    def _catch_binding_errors(self) -> Iterator[None]:
        """Record an error of one binding, so that the other bindings are still checked."""
        with self._report.catch_errors():
            try:
                yield
            except BindingError as error:
                self._report.findings.append(error.finding)
                self._report.checked["bindings"] += 1
