"""Finds the Protocol Buffers enum at a site."""

from bisect import bisect_right
from contextlib import suppress

from anchorgate.gates.lockstep.config import Binding
from anchorgate.gates.lockstep.proto_source import iter_proto_enums, read_proto_values
from anchorgate.gates.lockstep.suggest.candidates import SourceCandidate
from anchorgate.gates.lockstep.suggest.names import create_source_names
from anchorgate.gates.lockstep.suggest.prefilter import Site
from anchorgate.gates.lockstep.value_set import BindingError
from anchorgate.parsers.source.languages import Language
from anchorgate.parsers.source.source_file import SourceFile

PROTOBUF = Language("protobuf", "", (".proto",))  # It has no grammar, so such a `SourceFile` has no syntax tree.


class ProtoCandidateFinder:
    def __init__(self, source: SourceFile, spec_values: list[object]) -> None:
        self._source = source
        self._spec_values = spec_values
        self._enums = list(iter_proto_enums(source.content))

    def find_candidates(self, site: Site) -> list[SourceCandidate]:
        """Return the candidate for the last enum that starts before the middle of `site`."""
        index = bisect_right(self._enums, site.offsets[len(site.offsets) // 2], key=lambda enum: enum.offset)
        if index == 0:
            return []
        path = self._source.path
        qualified_name = self._enums[index - 1].path
        names = create_source_names(qualified_name[::-1], path)
        for length in range(1, len(qualified_name) + 1):
            binding = Binding("", "", path, symbol=".".join(qualified_name[-length:]))
            with suppress(BindingError):  # The name is ambiguous, so qualify it further.
                value_set = read_proto_values(binding, path, self._source.content, self._spec_values)
                value_sets = dict.fromkeys(("values", "names"), value_set)
                return [SourceCandidate(binding, value_sets, self._source, names, is_type=True, is_implicit=True)]
        return []
