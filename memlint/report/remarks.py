"""What an owner wants to know of a store as a whole. A remark is no finding: only the report makes it."""

from collections.abc import Iterable
from functools import singledispatch
from typing import NamedTuple

from memlint.model.store import Store
from memlint.parse.quoting import quote_all

PATH_LENGTH = 200


class Remark(NamedTuple):
    text: str
    remedy: str


@singledispatch
def remarks(store: Store) -> Iterable[Remark]:
    return ()


def some_of(store: Store, paths: Iterable[str]) -> str:
    """The first few paths as output gives them, and the number of the rest."""
    return quote_all(map(store.project.shown, paths), 3, PATH_LENGTH)
