"""All that the engine needs of a memory system. Each system's package has one, as `LAYOUT`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from glob import escape, glob
from pathlib import PurePath
from types import ModuleType
from typing import Any, NamedTuple

from memlint.model.store import Project, Store
from memlint.tree.base import Tree


class Layout(NamedTuple):
    store: type[Store]
    find: Callable[[Project], Iterable[Store]]
    root_at: Callable[[PurePath, tuple[str, ...]], PurePath | None]
    """Outside git: the root, if a folder holds a store. It is given the steps from there down to the user's path."""
    title: str = ""
    modules: Sequence[ModuleType] = ()
    """Those with its rules, and with its answers to the hooks of the general rules."""
    report: Callable[[Any, Any], Any] | None = None
    """Without one, the report lists the files and the findings."""
    folder_for: Callable[[Project, str], str] = lambda project, folder: folder
    """The store's folder, when the user gives this layout to one."""
    takes_single_files: bool = False
    """Whether a file that is given this layout is read without the rest of its folder."""
    gather: Callable[[Project], Iterable[str]] = lambda project: ()
    """Files anywhere in the tree that form one store, if no other has them."""
    options_inside: Callable[[Tree, str], Mapping[str, str]] = lambda tree, checkout: {}
    """What a checkout takes over from the folder around it, which is not in git."""
    pick: Callable[[list[Store], str], list[Store]] = lambda stores, value: stores
    """The stores to report on, given the value of the system's option."""


def holds(folder: PurePath, *patterns: str) -> bool:
    return any(glob(f"{escape(str(folder))}/{pattern}") for pattern in patterns)
