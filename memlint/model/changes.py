"""What a fix is made of. Each change says what it does to the text, so that the engine can hold it to that."""

from enum import StrEnum
from typing import NamedTuple

from memlint.parse.document import Span


class FixKind(StrEnum):
    SAFE = "safe"
    HOUSEKEEPING = "housekeeping"


SAFE, HOUSEKEEPING = FixKind.SAFE, FixKind.HOUSEKEEPING


class Spot(NamedTuple):
    """The end of a section, where added blocks go."""

    path: str
    heading: str = ""
    """The section is made if the file lacks it. Without a heading, the spot is the end of the file."""
    header: str = ""
    """What the file starts with, if it has to be created."""
    within: Span | None = None
    """The section of which this one is a part, if it is not one of the outermost."""
    table_head: str = ""
    """For rows: what stands above them, unless the section ends in such a table already."""


class Insert(NamedTuple):
    """Adds text and takes none away."""

    path: str
    offset: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.offset, self.offset)


class Append(NamedTuple):
    to: Spot
    text: str


class Rewrite(NamedTuple):
    """Respells a link target or a path, puts a value in quotes, or drops a suppression or a leaked tag."""

    path: str
    span: Span
    text: str


class Regenerate(NamedTuple):
    """Replaces text that the store recognises as generated."""

    path: str
    span: Span
    text: str


class Relocate(NamedTuple):
    """Moves whole blocks. The engine brings along what they use, and keeps their links working."""

    path: str
    span: Span
    to: Spot
    leaves: str = ""
    """Lines that take their place."""
    prefix: str = ""
    """Put after the list marker of the first line."""
    retargets: tuple[Rewrite, ...] = ()
    """The link targets as they are spelled at the destination. The engine fills this in."""


class DropCopy(NamedTuple):
    """Removes whole blocks that also stand, word for word, in the file `original`."""

    path: str
    span: Span
    original: str
    leaves: str = ""


class Move(NamedTuple):
    """Moves a file. References to it follow."""

    source: str
    destination: str


Change = Insert | Append | Rewrite | Regenerate | Relocate | DropCopy | Move


class Doubt(NamedTuple):
    """A step that is left to the owner."""

    path: str
    cause: str
    """Completes "not fixed, because ..."."""


class Fix(NamedTuple):
    kind: FixKind
    reason: str
    changes: tuple[Change, ...]
    destination: str = ""
    doubts: tuple[Doubt, ...] = ()
    quotes: tuple[str, ...] = ()
    """The files whose words the added text repeats. It is kept as private as they are."""
    parts: tuple[tuple[str, "Fix"], ...] = ()
    """For a fix that only sums up others: each of them with its file. They are applied or declined one by one."""


def withheld(kind: FixKind, path: str, cause: str) -> Fix:
    """A fix that changes nothing and says why, for use where the real fix is in doubt."""
    return Fix(kind, "", (), doubts=(Doubt(path, cause),))
