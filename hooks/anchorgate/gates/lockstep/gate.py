"""The lockstep gate. It checks every binding on every run, because a change to either side can break one."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from anchorgate.core.errors import CannotCheck
from anchorgate.core.findings import Finding
from anchorgate.core.report import Report
from anchorgate.files.paths import is_data_file
from anchorgate.gates.base import RunContext, Weakening
from anchorgate.gates.lockstep.runner import BindingChecker, has_inline_binding_key
from anchorgate.project.documents import DocumentCache

if TYPE_CHECKING:
    from anchorgate.gates.lockstep.unbound_enums import BaseSpec
    from anchorgate.parsers.data.references import DocumentNode


def check_files(context: RunContext) -> Report:
    """Check every configured and inline binding, and that the change binds the enums that it adds."""
    checker = BindingChecker(context)
    report = checker.check_all()
    if checker.bound_nodes and context.scope.bases and any(map(is_data_file, context.scope.files)):
        report.findings += dict.fromkeys(_check_added_enums(context, checker.bound_nodes))
    return report


def _check_added_enums(context: RunContext, bound_nodes: list["DocumentNode"]) -> Iterator[Finding]:
    from anchorgate.gates.lockstep.unbound_enums import check_unbound_enums

    documents = context.documents
    bound_paths = {node.document.path for node in bound_nodes}
    for path in dict.fromkeys([*documents.spec_paths, *sorted(bound_paths)]):
        with suppress(CannotCheck):  # The check of the spec or of the binding reports it.
            paths = {path, *documents.get_part_paths(path)}
            if not paths.isdisjoint(bound_paths) and not paths.isdisjoint(context.scope.files):
                yield from check_unbound_enums(documents.load_spec(path), bound_nodes, _load_base_specs(context, path))


def _load_base_specs(context: RunContext, path: str) -> Iterator["BaseSpec"]:
    from anchorgate.gates.lockstep.unbound_enums import BaseSpec

    for base in context.scope.bases:
        old_path = base.old_paths.get(path, path)
        if old_path and base.snapshot.is_file(old_path):
            yield BaseSpec(DocumentCache(base.snapshot, context.config).load_spec(old_path), base.get_new_paths())


def find_file_weakenings(base: RunContext, head: RunContext) -> Iterator[Weakening]:
    """Yield each `x-lockstep` binding that the change removes."""
    revision = head.scope.bases[0]
    new_paths = revision.get_new_paths()
    old_bindings = _list_inline_bindings(base.documents, {*new_paths, *head.scope.deleted_paths})
    if not old_bindings:
        return
    new_bindings = _list_inline_bindings(head.documents, revision.old_paths)
    # A binding whose source was renamed or moved is replaced by one with another address.
    if len(new_bindings) >= len(old_bindings):
        return
    remaining_counts = Counter(os.path.basename(address) for _, address in new_bindings)
    for path, address in old_bindings:
        remaining_counts[os.path.basename(address)] -= 1
        if remaining_counts[os.path.basename(address)] < 0:
            yield Weakening(new_paths.get(path, path), f"removes the binding to {address}")


def _list_inline_bindings(documents: DocumentCache, paths: Iterable[str]) -> list[tuple[str, str]]:
    """Return the file and the value of each `x-lockstep` key in `paths`."""
    bindings: list[tuple[str, str]] = []
    for path in sorted(filter(is_data_file, paths)):
        if not has_inline_binding_key(documents, path):
            continue
        from anchorgate.gates.lockstep.inline_bindings import BINDING_KEY, find_binding_nodes
        from anchorgate.parsers.data.references import get_root_node

        with suppress(CannotCheck):  # The file gates report an unreadable file.
            root = get_root_node(documents.load_document(path))
            if isinstance(root.value, dict | list):
                bindings += ((path, str(node.value[BINDING_KEY])) for node in find_binding_nodes(root))
    return bindings
