"""What a rule is, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum, StrEnum, auto
from types import MappingProxyType
from typing import NamedTuple, TypedDict, Unpack

from memlint.layouts.store import Store
from memlint.parse.document import Span
from memlint.rules.changes import Fix, FixKind


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTICE = "notice"

    @property
    def rank(self) -> int:
        """The most severe is 0."""
        return _RANKS[self]


ERROR, WARNING, NOTICE = Severity.ERROR, Severity.WARNING, Severity.NOTICE
_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class Step(IntEnum):
    """The order in which fixes run."""

    MEND = auto()
    RENAME = auto()
    DEDUPLICATE = auto()
    MERGE = auto()
    PRUNE = auto()
    PROMOTE = auto()
    DEMOTE = auto()
    ARCHIVE = auto()
    ANNOTATE = auto()
    REDRAW = auto()
    INDEX = auto()
    TIDY = auto()


class Related(NamedTuple):
    path: str
    span: Span | None
    label: str


class Fault(NamedTuple):
    path: str
    span: Span | None
    """None for the whole file."""
    message: str
    subject: str = ""
    """What tells this fault from the rule's others in the file. Never a line number, a count or an age."""
    fix: Fix | None = None
    severity: Severity | None = None
    help: str = ""
    related: tuple[Related, ...] = ()
    replaces_in: tuple[Related, ...] = ()
    """Where the rules that this one replaces keep quiet, if not just on its span."""
    amount: int = 0
    """A fault that grows by this measure is new."""
    label: str = ""
    """What a report groups or counts it by."""


Files = Mapping[str, str | bytes | None]


class Example(NamedTuple):
    """Judged on `EXAMPLE_DAY`. Each set of files is laid over the one before, and None removes a file."""

    bad: Files
    good: Files
    earlier: Files = MappingProxyType({})
    """Committed 100 days before."""


EXAMPLE_DAY = "2026-06-15"
Check = Callable[..., Iterable[Fault]]


class Rule(NamedTuple):
    id: str
    severity: Severity
    check: Check
    help: str
    example: Example = Example({}, {})
    on: type[Store] = Store
    fixes: tuple[FixKind, ...] = ()
    step: Step = Step.MEND
    replaces: tuple[str, ...] = ()
    """The less specific rules that say nothing where this one speaks."""
    hides: tuple[str, ...] = ()
    """Globs for the rules that cannot work while this fault stands. Mending it is not blamed for what they find."""
    is_advisory: bool = False
    """It describes a running system rather than a change, and so never blocks a commit."""
    is_chore: bool = False
    """Housekeeping that is no finding. Only `fix` runs it."""
    needs_history: bool = False

    @property
    def summary(self) -> str:
        return (self.check.__doc__ or self.id).partition("\n")[0]

    @property
    def explanation(self) -> str:
        return " ".join((self.check.__doc__ or "").partition("\n")[2].split())

    @property
    def defaults(self) -> dict[str, int]:
        """The check's keyword arguments are the rule's options."""
        return self.check.__kwdefaults__ or {}

    def options(self, store: Store) -> dict[str, int]:
        return self.defaults | store.project.config.options(self.id)

    def run(self, store: Store) -> Iterable[Fault]:
        return self.check(store, **self.options(store)) if isinstance(store, self.on) else ()


class _Traits(TypedDict, total=False):
    example: Example
    on: type[Store]
    fixes: tuple[FixKind, ...]
    step: Step
    replaces: tuple[str, ...]
    hides: tuple[str, ...]
    is_advisory: bool
    is_chore: bool
    needs_history: bool


def rule(id: str, severity: Severity, *, help: str, **traits: Unpack[_Traits]) -> Callable[[Check], Rule]:
    """Declare a rule. The check's docstring is its documentation."""
    return lambda check: Rule(id, severity, check, help, **traits)


def normalised(text: str) -> str:
    return " ".join(text.split()).casefold()
