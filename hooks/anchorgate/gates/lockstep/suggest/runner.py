"""Searches a project for the source of each enum, schema and operation without a binding, and writes bindings."""

import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from anchorgate.config.loader import CONFIG_NAME, PYPROJECT_NAME
from anchorgate.config.model import Config
from anchorgate.core.errors import CannotCheck
from anchorgate.core.report import Report
from anchorgate.files.classification import classify_path, has_generated_notice, is_minified
from anchorgate.files.gitattributes import find_vendored_or_generated
from anchorgate.files.paths import to_absolute_path
from anchorgate.files.reading import decode_text, normalize_newlines, read_bytes
from anchorgate.files.snapshots import Snapshot, WorkingTreeSnapshot
from anchorgate.files.writing import create_file, replace_file
from anchorgate.gates.lockstep.config import parse_bindings
from anchorgate.gates.lockstep.fields.spec_fields import read_spec_fields
from anchorgate.gates.lockstep.fields.suggest.handlers import index_handlers
from anchorgate.gates.lockstep.fields.suggest.prefilter import DeclarationIndex
from anchorgate.gates.lockstep.fields.suggest.selection import FieldSourceSelector
from anchorgate.gates.lockstep.fields.suggest.targets import FieldTarget, iter_field_targets
from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY
from anchorgate.gates.lockstep.source_cache import SourceCache
from anchorgate.gates.lockstep.spec_values import read_spec_values
from anchorgate.gates.lockstep.suggest.archived_specs import remove_archived_specs
from anchorgate.gates.lockstep.suggest.prefilter import SiteIndex
from anchorgate.gates.lockstep.suggest.proto_candidates import PROTOBUF
from anchorgate.gates.lockstep.suggest.selection import SourceSelector, Suggestion
from anchorgate.gates.lockstep.suggest.server_files import ServerFileSelector
from anchorgate.gates.lockstep.suggest.site_ranking import SiteRanker
from anchorgate.gates.lockstep.suggest.targets import NodeAddress, Target, get_address, iter_targets
from anchorgate.gates.lockstep.suggest.toml_output import format_bindings
from anchorgate.gates.lockstep.value_set import BindingError
from anchorgate.parsers.data.references import get_root_node
from anchorgate.parsers.source.source_file import SourceFile
from anchorgate.project.documents import DocumentCache
from anchorgate.project.progress import track_progress
from anchorgate.project.sources import read_source

SiteType = TypeVar("SiteType")
SourceFilter = Callable[[list[SourceFile]], list[SourceFile]]


def find_suggestions(config: Config, report: Report) -> list[Suggestion]:
    """Return a suggestion for each unbound target. Spec counts and read errors are added to `report`."""
    documents = DocumentCache(WorkingTreeSnapshot(), config)
    target_by_address = {target.address: target for target in _iter_project_targets(documents, config, report)}
    bound_addresses = set(_iter_bound_addresses(documents, config))
    unbound_targets = {
        target
        for target in target_by_address.values()
        if target.address not in bound_addresses and BINDING_KEY not in target.node.value
    }
    if not unbound_targets:
        return []
    # A registry that is already bound still identifies the handler of each operation.
    targets = [target for target in target_by_address.values() if target in unbound_targets or target.is_registry]
    suggestions = _search_sources(targets, documents.snapshot, config.root)
    # Most servers have no registry of handlers, so its absence is not listed.
    return [
        suggestion
        for suggestion in suggestions
        if suggestion.target in unbound_targets and (suggestion.matches or not suggestion.target.is_registry)
    ]


def get_table_name(config: Config) -> str:
    """Return the name that a binding's table has in the file of `config`."""
    if os.path.basename(config.path or "") == PYPROJECT_NAME:
        return "tool.anchorgate.lockstep"
    return "lockstep"


def append_bindings(suggestions: list[Suggestion], config: Config) -> str | None:
    """Append a table for each "equal" suggestion to the file of `config`, or to a new file.

    Return the path of the file, or None if there is nothing to append.
    """
    tables = format_bindings(suggestions, config.root, get_table_name(config), with_reasons=False).encode()
    if not tables:
        return None
    if config.path is None:
        path = to_absolute_path(CONFIG_NAME, config.root)
        create_file(path, tables)
        return path
    content = read_bytes(config.path)
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    while content and not content.endswith(2 * newline):
        content += newline
    content += tables.replace(b"\n", newline)
    try:
        tomllib.loads(decode_text(content, config.path))
    except ValueError:
        message = (
            f"cannot append to an inline array or table; write the bindings as [[{get_table_name(config)}]] tables"
        )
        raise CannotCheck(message, config.path) from None
    replace_file(config.path, content)
    return config.path


def iter_server_sources(snapshot: Snapshot, root: str, spec_paths: set[str]) -> Iterator[SourceFile]:
    """Yield the source files under `root` that may implement `spec_paths`, and show the progress.

    The caller applies its prefilter, and then the slower `filter_handwritten`.
    """

    def read_manifest(path: str) -> bytes:
        with suppress(CannotCheck):
            return snapshot.read(path)
        return b""

    paths = ServerFileSelector(root, snapshot.list_files(root), spec_paths, read_manifest, classify_path).select_paths()
    for path in track_progress(paths, len(paths), "file"):
        with suppress(CannotCheck):  # The gate could not read the file either.
            if path.endswith(PROTOBUF.suffixes):
                yield SourceFile(path, normalize_newlines(snapshot.read(path)), PROTOBUF)
            elif source := read_source(snapshot, path):
                yield source


def filter_handwritten(sources: list[SourceFile], snapshot: Snapshot, root: str) -> list[SourceFile]:
    """Return `sources` without symlinks, and without the files that their content or `.gitattributes` excludes."""
    marked_paths = find_vendored_or_generated([source.path for source in sources], snapshot, root)
    return [
        source
        for source in sources
        if source.path not in marked_paths and snapshot.is_regular_file(source.path)
        if not (is_minified(source.content) or has_generated_notice(source.content))
    ]


def _search_sources(targets: list[Target], snapshot: Snapshot, root: str) -> list[Suggestion]:
    sources = list(iter_server_sources(snapshot, root, {target.spec_path for target in targets}))
    files = SourceCache(snapshot, root, {source.path: source.content for source in sources})
    select_handwritten = partial(filter_handwritten, snapshot=snapshot, root=root)
    enum_targets = [target for target in targets if not target.has_fields]
    suggestions = _search_enum_sources(enum_targets, sources, files, select_handwritten) if enum_targets else []
    field_targets = [target for target in targets if isinstance(target, FieldTarget)]
    index = DeclarationIndex(field_targets, index_handlers(suggestions))
    sites = _find_handwritten_sites(sources, index.find_sites, select_handwritten)
    sites_by_target = track_progress(index.group_sites(sites).items(), len(field_targets), "schema")
    return [*suggestions, *FieldSourceSelector(files).select_sources(sites_by_target)]


def _search_enum_sources(
    targets: list[Target], sources: list[SourceFile], files: SourceCache, select_handwritten: SourceFilter
) -> list[Suggestion]:
    site_ranker = SiteRanker(_find_handwritten_sites(sources, SiteIndex(targets).find_sites, select_handwritten))
    selector = SourceSelector(targets, site_ranker, files)
    registries_first = sorted(targets, key=lambda target: not target.is_registry)
    return list(map(selector.select_source, track_progress(registries_first, len(targets), "enum")))


def _find_handwritten_sites(
    sources: list[SourceFile], find_sites: Callable[[SourceFile], list[SiteType]], select_handwritten: SourceFilter
) -> list[SiteType]:
    sites_by_source = {source: find_sites(source) for source in track_progress(sources, len(sources), "file")}
    matching_sources = [source for source, sites in sites_by_source.items() if sites]
    return [site for source in select_handwritten(matching_sources) for site in sites_by_source[source]]


def _iter_project_targets(documents: DocumentCache, config: Config, report: Report) -> Iterator[Target]:
    for pattern_error in documents.pattern_errors:
        report.add_error(pattern_error)
    spec_paths = documents.spec_paths
    if documents.spec_patterns is None:
        spec_paths = remove_archived_specs(spec_paths)
    bound_spec_paths = (to_absolute_path(binding.spec, config.root) for binding in parse_bindings(config))
    for path in dict.fromkeys([*spec_paths, *filter(documents.snapshot.is_file, bound_spec_paths)]):
        try:
            spec = documents.load_spec(path)
        except CannotCheck as error:
            report.add_error(error)
            continue
        for document in spec.documents.values():
            if not document.is_parsed:
                parse_error = document.errors[0]
                line = document.get_offset_location(parse_error.offset).line
                report.add_error(CannotCheck(f"line {line}: {parse_error.message}", document.path))
        report.checked["specs"] += 1 if spec.version else 0
        yield from iter_targets(spec, partial(documents.load_part, path))
        yield from iter_field_targets(spec, partial(documents.load_part, path))


def _iter_bound_addresses(documents: DocumentCache, config: Config) -> Iterator[NodeAddress]:
    """Yield the spec nodes that `config` binds, even to an unreadable source, so that no binding is duplicated."""
    for binding in parse_bindings(config):
        path = to_absolute_path(binding.spec, config.root)
        with suppress(CannotCheck, BindingError):
            root_node = get_root_node(documents.load_document(path))
            load_part = partial(documents.load_part, path)
            if binding.take == "fields":
                value_set = read_spec_fields(root_node, binding.pointer, load_part).value_set
            else:
                value_set = read_spec_values(root_node, binding.pointer, load_part)
            yield from map(get_address, value_set.nodes)
