"""Resolution of a spec's references: by path and pointer, by `$id` or anchor, or by component name."""

import re

from anchorgate.core.patterns import compile_lazily
from anchorgate.parsers.data.document import Document
from anchorgate.parsers.data.pointers import find_child_key
from anchorgate.parsers.data.references import (
    REMOTE_URI,
    DocumentLoader,
    DocumentNode,
    KeyNotFoundError,
    OutsideRepositoryError,
    RemoteReferenceError,
    ResolutionError,
    TargetFileNotFoundError,
    decode_percent_escapes,
    get_referenced_path,
    get_root_node,
    load_referenced_document,
    resolve_fragment,
    resolve_keys,
    walk_mappings,
)

COMPONENT_NAME = compile_lazily(r"[a-zA-Z0-9._-]+")
URI_REFERENCE_HINT = compile_lazily(r"[/#]|\.(ya?ml|json)$", re.IGNORECASE)
TEXT_FILE_REFERENCE = r"(?i)[^#]*\.(?!(?:ya?ml|json)$)\w+"
MAX_INDIRECTION_COUNT = 16


class ReferenceResolver:
    """Resolves the references of the spec whose root file is `document`. `documents` has each loaded file by path."""

    def __init__(self, document: Document, load_document: DocumentLoader, *, search_root: bool = False) -> None:
        """The caller registers the root file's anchors with `register_names`, unless `search_root` is set."""
        self.documents = {document.path: document}
        # For each reference that only a bundler resolves, by its text and file: the `$ref` mapping that its pointer
        # passes through, or the root file's top-level node if the pointer is relative to that.
        self.indirections: dict[tuple[str, str], DocumentNode] = {}
        self.dynamic_anchors: dict[str, dict[str, DocumentNode]] = {}  # By base URI or path, and by name.
        self._root_document = document
        self._load_document = load_document
        self._schemas_by_name: dict[tuple[str, str], DocumentNode] = {}  # By base URI or path, and anchor.
        self._results: dict[tuple[str, str, str], DocumentNode | ResolutionError] = {}
        self._indexed_paths: set[str] = set()  # The files whose anchors are registered.
        if not search_root:
            self._indexed_paths.add(document.path)

    def register_names(self, schema: DocumentNode, base_uri: str) -> str:
        """Record the `$id` and anchors of `schema`, and return the base URI for the references in it."""
        if isinstance(identifier := schema.value.get("$id"), str):
            base_uri = _join_uri(base_uri, identifier).rstrip("#")
            self._schemas_by_name[base_uri, ""] = schema
        for keyword in ("$anchor", "$dynamicAnchor"):
            if isinstance(anchor := schema.value.get(keyword), str):
                self._schemas_by_name[base_uri or schema.document.path, anchor] = schema
                self._schemas_by_name.setdefault((schema.document.path, anchor), schema)
        if isinstance(anchor := schema.value.get("$dynamicAnchor"), str):
            self.dynamic_anchors.setdefault(base_uri or schema.document.path, {})[anchor] = schema
        return base_uri

    def resolve_implicit_reference(self, reference: str, origin: Document) -> DocumentNode | ResolutionError:
        """Resolve a `reference` in `origin` that is not a `$ref`, and so can also be the name of a schema component."""
        if COMPONENT_NAME.fullmatch(reference):
            component = self.resolve_reference(f"#/components/schemas/{reference}", self._root_document, "")
            if isinstance(component, DocumentNode) or not URI_REFERENCE_HINT.search(reference):
                return component
        return self.resolve_reference(reference, origin, "")

    def resolve_value_reference(self, reference: str, origin: Document) -> DocumentNode | ResolutionError:
        """Resolve a `reference` that replaces a plain value. A file that is not YAML or JSON gives its text."""
        if not re.fullmatch(TEXT_FILE_REFERENCE, reference):
            return self.resolve_reference(reference, origin, "")
        try:
            document = self._load_document(get_referenced_path(reference, origin))
        except ResolutionError as error:
            return error
        return DocumentNode(document.text, document, ())

    def resolve_reference(self, reference: str, origin: Document, base_uri: str) -> DocumentNode | ResolutionError:
        """Return the target of `reference` in `origin`, or the error. `base_uri` is the enclosing `$id`, or ""."""
        cache_key = (reference, origin.path, base_uri)
        if cache_key not in self._results:
            try:
                self._results[cache_key] = self._find_bundled_target(reference, origin, base_uri)
            except ResolutionError as error:
                # Under a remote `$id`, a relative reference that is not a local file is remote too.
                if isinstance(error, TargetFileNotFoundError | OutsideRepositoryError) and REMOTE_URI.match(base_uri):
                    self._results[cache_key] = RemoteReferenceError()
                else:
                    self._results[cache_key] = error.with_traceback(None)
        return self._results[cache_key]

    def _find_bundled_target(self, reference: str, origin: Document, base_uri: str) -> DocumentNode:
        """Return the target of `reference` by the specification, or else the one that it has after bundling."""
        try:
            return self._find_target(reference, origin, base_uri)
        except KeyNotFoundError as error:
            standard_error = error
        if reference.startswith("#") and origin is not self._root_document:
            root_target = self.resolve_reference(reference, self._root_document, "")
            if isinstance(root_target, DocumentNode):
                self.indirections[reference, origin.path] = get_root_node(self._root_document)
                return root_target
            is_root_section = find_child_key(self._root_document.data, standard_error.name) is not None
            if is_root_section and not standard_error.parent_node.pointer:
                raise root_target
        target = self._resolve_through_references(standard_error)
        self.indirections[reference, origin.path] = standard_error.parent_node
        return target

    def _resolve_through_references(self, error: KeyNotFoundError) -> DocumentNode:
        """Continue the pointer of `error` in the target of each `$ref` at which it stops, or raise the last error."""
        for _ in range(MAX_INDIRECTION_COUNT):
            parent = error.parent_node
            reference = parent.get("$ref", str) if isinstance(parent.value, dict) else None
            if reference is None:
                break
            target = self._find_target(reference, parent.document, "")
            try:
                return resolve_keys(target, error.remaining_keys)
            except KeyNotFoundError as next_error:
                error = next_error
        raise error

    def _find_target(self, reference: str, origin: Document, base_uri: str) -> DocumentNode:
        uri, _, fragment = reference.partition("#")
        fragment = decode_percent_escapes(fragment)
        root_data = self._root_document.data
        if uri and isinstance(root_data, dict) and uri == root_data.get("$self"):
            uri, origin = "", self._root_document
        if self._schemas_by_name:
            resource_uri = _join_uri(base_uri, uri)
            if (resource_uri, fragment) in self._schemas_by_name:
                return self._schemas_by_name[resource_uri, fragment]
            # Inside a schema with an `$id`, authors still write `#/components/…` for the spec's components.
            if (resource_uri, "") in self._schemas_by_name and not fragment.startswith("/components/"):
                return resolve_fragment(self._schemas_by_name[resource_uri, ""], fragment)
        document = load_referenced_document(uri, origin, self._load_and_record)
        root = get_root_node(document)
        is_anchor = bool(fragment) and not fragment.startswith("/")
        if is_anchor and document.path not in self._indexed_paths:
            self._indexed_paths.add(document.path)
            for mapping in walk_mappings(root):  # The file has no known layout, so any mapping can be a schema.
                self.register_names(mapping, "")
        return self._schemas_by_name.get((document.path, fragment)) or resolve_fragment(root, fragment)

    def _load_and_record(self, path: str) -> Document:
        document = self.documents[path] = self._load_document(path)
        return document


def _join_uri(base_uri: str, uri: str) -> str:
    """Return `uri` resolved against `base_uri`, without its fragment. If either is malformed, return `uri`."""
    from urllib.parse import urldefrag, urljoin  # noqa: PLC0415

    try:
        return urldefrag(urljoin(base_uri, uri)).url
    except ValueError:
        return uri
