"""What an owner wants to know of a store as a whole. A remark is no finding: only the report makes it."""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from typing import NamedTuple

from memlint.model.store import Store
from memlint.parse.quoting import quote, quote_all

PATH_LENGTH = 200
PATHS_IN_THE_TEXT, MAX_PATHS = 3, 100


class Remark(NamedTuple):
    text: str
    remedy: str
    paths: Sequence[str]
    """All the files that it is about, as output gives them. The text names only a few."""

    @property
    def in_full(self) -> str:
        rest = [path for path in self.paths if quote(path, PATH_LENGTH) not in self.text]
        return f"{self.text}. {self.remedy}" + (f" Also: {quote_all(rest, MAX_PATHS, PATH_LENGTH)}." if rest else "")


@singledispatch
def remarks(store: Store) -> Iterable[Remark]:
    return ()


def some_of(store: Store, paths: Iterable[str]) -> str:
    """The first few paths as output gives them, and the number of the rest."""
    return quote_all(map(store.project.shown, paths), PATHS_IN_THE_TEXT, PATH_LENGTH)
