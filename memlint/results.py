"""What the Python interface returns: frozen records of plain values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload


@dataclass(frozen=True)
class Finding:
    """The fields of the JSON output."""

    rule: str
    severity: str
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str
    help: str
    fix: str | None
    fingerprint: str


@dataclass(frozen=True)
class Store:
    layout: str
    root: str
    files: int
    tokens: int


@dataclass(frozen=True)
class CheckResult:
    findings: tuple[Finding, ...]
    stores: tuple[Store, ...]
    passed: bool
    """Whether `memlint check` would exit 0."""
    notes: tuple[str, ...]
    """What could not be checked."""


@dataclass(frozen=True)
class Change:
    rule: str
    path: str
    destination: str | None
    reason: str
    """What was done, or why it was declined."""


@dataclass(frozen=True)
class FixResult(Sequence[Change]):
    """A sequence of its `changes`."""

    changes: tuple[Change, ...]
    declined: tuple[Change, ...]
    files: tuple[str, ...]
    """Those that were written, or in a dry run would be."""
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.changes)

    def __iter__(self) -> Iterator[Change]:
        return iter(self.changes)

    @overload
    def __getitem__(self, index: int) -> Change: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Change]: ...
    def __getitem__(self, index: int | slice) -> Change | Sequence[Change]:
        return self.changes[index]
