"""What the user asked for."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple


class Request(NamedTuple):
    paths: Sequence[str] = ()
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    staged: bool = False
    rev: str | None = None
    since: str | None = None
    since_parents: bool = False
    """Keep what no parent of the next commit has."""
    today: date | None = None
    layout: str | None = None
    cron: str | None = None
    config: str | None = None
    use_cache: bool = True
    folder: str = "."
    """Where to look when there are no paths."""

    @property
    def compares(self) -> bool:
        return self.since is not None or self.since_parents
