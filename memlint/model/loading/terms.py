"""The terms in which a client is described, and the answer about one file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from memlint.parse.document import Document, Span
from memlint.parse.lenient_frontmatter import FrontmatterCheck
from memlint.parse.markdown import Link


class When(StrEnum):
    START = "start"
    PATH = "path"
    """When the agent opens a file that it covers."""
    DEMAND = "demand"
    NEVER = "never"


class Cut(NamedTuple):
    first_line: Span
    lines: int
    amount: int
    """In the client's own unit, which is about a byte."""
    message: str


UNREADABLE = "unreadable"
"""The subject of the flaw that `invalid-frontmatter` reports, at its place in the file."""


class Flaw(NamedTuple):
    """Why a file that was meant to load does not."""

    subject: str
    remedy: str
    is_certain: bool = True
    is_error: bool = False
    """Whether the file cannot have been meant in any other way."""

    @property
    def is_in_frontmatter(self) -> bool:
        return self.subject in ("fields", UNREADABLE)


Limits = Mapping[str, int]
Cutter = Callable[[Sequence["Load"], Limits], Iterable[tuple["Load", Cut]]]


class ImportSyntax(NamedTuple):
    read: Callable[[Document], list[Link]]
    hops: int
    suffixes: frozenset[str] | None = None
    """The file types that load, if not all do."""
    has_escapes: bool = False
    replaces_failures: bool = False
    """Whether an `@word` that is no file is taken out of the text."""
    older: tuple[str, Callable[[Document], list[Link]]] | None = None
    """An earlier version that finds fewer imports, and how it reads them."""


class Kind(NamedTuple):
    """One kind of file that a client reads."""

    pattern: str
    """From the folder whose work it steers. `*` is any name, and `**/` any folders."""
    when: When = When.START
    """For one at the root. In a folder below, what would load at start waits until the agent works there."""
    why: str = ""
    imports: bool = False
    scope_key: str = ""
    """The frontmatter key with the globs of the files that it applies to."""
    mode: Callable[[Mapping[str, Any]], When | None] | None = None
    """When it loads by its frontmatter, if the globs do not decide."""
    hidden_by: tuple[str, ...] = ()
    """Files of the same folder that are read in its place."""
    is_fallback: bool = False
    """Whether it is hidden from the root too, and by design."""
    required: tuple[str, ...] = ()
    schema: str = ""
    misnamed: str = ""
    """The pattern of files that were probably meant to be of this kind."""
    beside: str = ""
    """A file that marks the folders in which it counts. Each is a root of its own."""
    refuses_links: bool = False
    cutter: Cutter | None = None
    keeps_markup: bool = False
    """Whether its frontmatter and comments load, although the client drops those of other files."""
    is_tool: bool = False
    """A skill, a subagent or a command, whose text is often written for any project."""
    is_memory: bool = False
    """Whether a memory system has it in a store, rather than the instruction files."""


class Settings(NamedTuple):
    """What a client's own config file changes."""

    limits: Mapping[str, Any] = {}
    kinds: tuple[Kind, ...] = ()
    excluded: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Client:
    name: str
    title: str
    version: str
    """The one that this entry was checked against. Empty if the client is known only from its docs."""
    kinds: tuple[Kind, ...]
    syntax: ImportSyntax | None = None
    has_gitignore_globs: bool = False
    loads_on_opening: bool = True
    drops_markup: bool = False
    """Whether frontmatter and block comments are taken out."""
    settings: Callable[[Callable[[str], Mapping[str, Any]], str], Settings] = lambda read, home: Settings()
    """It is given a reader of JSON and TOML files by their path from `home`, and that folder."""
    home_index: Kind | None = None
    """What it loads from the folder of a project's memory in the user's home."""
    frontmatter_failure: FrontmatterCheck | None = None
    """For a client that reads some frontmatter which is not valid YAML."""
    strict_with_crlf: str = ""
    """An earlier version that does so only in files with Unix line endings."""
    signs: tuple[str, ...] = ()
    """Names of files and folders that show it to be in use, if all that it reads is also read by others."""
    is_listed: bool = True
    """False where too little is known to show what it loads."""


@dataclass(eq=False)
class Load:
    """One file, as one client treats it."""

    client: Client
    kind: Kind
    path: str
    """Where its text is, which for a symlink is the target."""
    name: str
    """The path that the client opens."""
    home: str | None
    """The folder whose work it steers. None if that is outside the root."""
    document: Document | None
    when: When
    why: str = ""
    globs: Sequence[tuple[str, Span]] = ()
    via: "Load | None" = None
    cut: Cut | None = None
    flaw: Flaw | None = None

    @property
    def frontmatter_failure(self) -> tuple[str, int] | None:
        """Why the client reads none of the keys, and where. None also if too little is known of the client."""
        check = self.client.frontmatter_failure
        return check(self.document) if check and self.document else None

    @property
    def depth(self) -> int:
        return self.via.depth + 1 if self.via else 0
