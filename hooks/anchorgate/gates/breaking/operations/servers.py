"""Compares the URLs at which two operations are served."""

from collections.abc import Iterator
from typing import NamedTuple

from anchorgate.gates.breaking.comparison import Change
from anchorgate.gates.breaking.operations.operation import TEMPLATE_VARIABLE, Operation
from anchorgate.parsers.data.references import DocumentNode


class Server(NamedTuple):
    """A base URL. An empty `scheme` or `host` means that of the spec's own URL, so it matches any."""

    scheme: str
    host: str
    base_path: str
    nodes: tuple[DocumentNode, DocumentNode, DocumentNode]  # The nodes that declare the three parts.

    @property
    def url(self) -> str:
        prefix = f"{self.scheme}://" if self.scheme and self.host else ""
        return f"{prefix}{self.host}{self.base_path}" or "/"


def collect_servers(operation: Operation) -> list[Server]:
    """Return the effective servers of `operation`. The result is never empty."""
    root = operation.spec.root
    if operation.spec.version == "2.0":
        schemes = operation.find_inherited("schemes", list)
        host, base_path = operation.find_inherited("host", str), operation.find_inherited("basePath", str)
        parts = (host.value.lower() if host else "", base_path.value.rstrip("/") if base_path else "")
        part_nodes = (schemes or root, host or root, base_path or root)
        scheme_names = schemes.value if schemes else []
        return [Server(str(name), *parts, part_nodes) for name in scheme_names or [""]]
    list_node = operation.find_inherited("servers", list)
    nodes = list_node.iter_children() if list_node else ()
    servers = [_parse_server(node) for node in nodes if type(node.value) is dict and type(node.value.get("url")) is str]
    return servers or [Server("", "", "", (root, root, root))]


def compare_servers(old: Operation, new: Operation) -> Iterator[Change]:
    """Report each URL of `old` that `new` does not have. A prefix can move between the server and the path."""
    new_servers = collect_servers(new)
    for server in collect_servers(old):
        differences = ((_find_differences(server, old.route, other, new.route), other) for other in new_servers)
        indexes, closest_server = min(differences, key=lambda item: len(item[0]))
        if indexes:
            message = f"server URL {server.url} was changed or removed"
            yield Change("warning", "server", message, server.nodes[indexes[0]], closest_server.nodes[indexes[0]])


def _find_differences(old: Server, old_route: str, new: Server, new_route: str) -> list[int]:
    """Return the indexes of the parts that differ."""
    old_parts = (old.scheme, old.host, old.base_path + old_route)
    new_parts = (new.scheme, new.host, new.base_path + new_route)
    part_pairs = enumerate(zip(old_parts, new_parts, strict=True))
    return [index for index, (old_part, new_part) in part_pairs if old_part and new_part and old_part != new_part]


def _parse_server(server: DocumentNode) -> Server:
    defaults = {name: str(node.value.get("default")) for name, node in server.get_map_items("variables").items()}
    url = TEMPLATE_VARIABLE.sub(lambda match: defaults.get(match[1], match[0]), server.value["url"]).rstrip("/")
    nodes = (server.get_child("url"),) * 3
    scheme, separator, remainder = url.partition("//")
    if not separator:
        return Server("", "", url, nodes)
    host, slash, path = remainder.partition("/")
    return Server(scheme.removesuffix(":").lower(), host.lower(), slash + path, nodes)
