"""The interfaces that a gate's `gate.py` and `config.py` modules implement."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from anchorgate.config.model import Config
from anchorgate.core.report import Report
from anchorgate.files.scope import Scope

if TYPE_CHECKING:
    from anchorgate.project.documents import DocumentCache

FILE_GATE_NAMES = ("openapi", "lockstep", "breaking", "refs", "body")


class RunContext:
    """The inputs of one run of the file gates. The gates share it, so each YAML or JSON file is parsed once."""

    def __init__(
        self,
        config: Config,
        scope: Scope,
        load_pr_bodies: Callable[[], Sequence[str]] = tuple,
        *,
        enables_opt_in_gates: bool = False,
    ) -> None:
        self.config = config
        self.scope = scope
        self.load_pr_bodies = load_pr_bodies  # In CI this is a request, so it is called only if a gate needs the text.
        self.enables_opt_in_gates = enables_opt_in_gates  # A gate's own command runs it without its config table.

    def create_context(self, config: Config, scope: Scope) -> "RunContext":
        """Return a context of the same run for another `config` or `scope`."""
        return RunContext(config, scope, self.load_pr_bodies, enables_opt_in_gates=self.enables_opt_in_gates)

    @cached_property
    def documents(self) -> "DocumentCache":
        from anchorgate.project.documents import DocumentCache  # noqa: PLC0415

        return DocumentCache(self.scope.snapshot, self.config, self.scope.bases)


class Weakening(NamedTuple):
    """An edit that makes a gate check less. `description` completes the sentence "this change ..."."""

    path: str
    description: str


class FileGate(Protocol):
    """The `gate.py` module of each gate in `FILE_GATE_NAMES`."""

    def check_files(self, context: RunContext) -> Report:
        """Check `context.scope`. Findings have their default severities; the runner applies the configured ones."""

    def find_file_weakenings(self, base: RunContext, head: RunContext) -> Iterator[Weakening]:
        """Yield the weakenings outside the config file. `head.scope` lists the changes since `base`."""


class GateConfig(Protocol):
    """The `config.py` module of each gate."""

    def find_weakenings(self, old: Config, new: Config) -> Iterator[str]:
        """Yield a description of each way in which this gate's keys in `new` check less than those in `old`."""


def load_file_gate(gate_name: str) -> FileGate:
    return cast(FileGate, import_module(f"anchorgate.gates.{gate_name}.gate"))


def load_gate_config(gate_name: str) -> GateConfig:
    return cast(GateConfig, import_module(f"anchorgate.gates.{gate_name}.config"))
