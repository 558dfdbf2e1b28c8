"""What the caller asked for, and where."""

from collections.abc import Mapping, Sequence
from datetime import date
from types import MappingProxyType
from typing import Any, NamedTuple

from memlint.tree.git import Git


class Request(NamedTuple):
    today: date
    paths: Sequence[str] = ()
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    staged: bool = False
    rev: str | None = None
    since: str | None = None
    since_parents: bool = False
    """Keep what no parent of the next commit has."""
    layout: str | None = None
    config: str | None = None
    use_cache: bool = True
    folder: str = "."
    """Where to look when there are no paths."""
    home: bool = False
    """Also read what the user's home has for each project."""
    is_published: bool = False
    """Whether the findings go to a code host, which must learn nothing of what git ignores."""
    project: str | None = None
    """The folder that the notes at `paths` describe, if not the one that they are in."""
    options: Mapping[str, Any] = MappingProxyType({})
    """Those that belong to one memory system, by name."""

    @property
    def compares(self) -> bool:
        return self.since is not None or self.since_parents

    @property
    def reads_ignored_stores(self) -> bool:
        """A comparison leaves them out, so that what only one user has changes no verdict, unless `home` asks."""
        return not self.is_published and (self.home or not self.compares)


class Root(NamedTuple):
    """The top of a repository, or outside git the folder that holds the store."""

    folder: str
    git: Git | None
    named: list[str]
    """The request's paths inside it, with `/`. The empty string is all of it."""
    prefix: str = ""
    """Where it lies in a run over several roots. For a private root, its absolute path."""
    describes: "Root | None" = None
    """The project that its notes are about, if that is elsewhere."""
    is_home: bool = False
    """Whether it is the folder of one project's memory in the user's home."""
    is_private: bool = False
    """Whether only `--home` brought it in."""
    skipped: tuple[str, ...] = ()
    """The folders that are not listed."""
    stands_for: str = ""
    """The usual name of a tool's folder, which this one is whatever it is called."""
