"""The roots of memory that lives in the user's home, and describes a project elsewhere."""

import os
from pathlib import PurePath

from memlint.engine.roots import find_roots
from memlint.model.request import Root
from memlint.systems import home_system


def home_of(root: Root) -> str | None:
    """The folder of a project's private memory, if it has one that is no part of the project."""
    folder: str | None = home_system().memory_of(root.git.main_checkout if root.git else os.path.realpath(root.folder))
    if folder is None or not os.path.isdir(folder):
        return None
    return None if root.git and _is_inside(os.path.realpath(folder), root.folder) else folder


def private_root(folder: str, project: Root) -> Root:
    return Root(folder, None, [""], PurePath(folder).as_posix(), describes=project, is_home=True, is_private=True)


def users_own_root() -> Root | None:
    """The instruction files that the user has for every project."""
    system = home_system()
    if not os.path.isdir(folder := system.config_folder()):
        return None
    others = tuple(entry.name for entry in os.scandir(folder) if entry.is_dir() and entry.name != system.USER_RULES)
    return Root(
        folder, None, [""], PurePath(folder).as_posix(), is_private=True, skipped=others, stands_for=system.USER_FOLDER
    )


def with_homes_apart(root: Root) -> list[Root]:
    """A root that holds the memory of projects, as one root for each of them and one for the rest."""
    system = home_system()
    top, holder = os.path.realpath(root.folder), system.folder_of_projects()
    if not (_is_inside(holder, top) or _is_inside(top, holder)):
        return [root]
    named = [os.path.normpath(os.path.join(top, path)) for path in root.named]
    homes = []
    for folder in system.every_memory():
        inside = ["" if _is_inside(folder, path) else _below(path, folder) for path in named if _overlap(path, folder)]
        if inside:
            place = os.path.normpath(os.path.join(root.folder, os.path.relpath(folder, top)))
            homes.append(Root(place, None, inside, describes=_project_root(system.project_of(folder)), is_home=True))
    rest = [path for path, place in zip(root.named, named, strict=True) if not _is_inside(place, holder)]
    if rest:
        return [root._replace(named=rest, skipped=(_below(holder, top),)), *homes]
    return homes or [root]


def _project_root(folder: str | None) -> Root | None:
    """An agent that was started in the user's home describes no one tree, and listing that would take minutes."""
    if folder is None or is_too_wide(folder):
        return None
    root = find_roots([folder], must_exist=True)[0]
    return None if root.git and root.git.is_bare else root


def is_too_wide(folder: str) -> bool:
    return _is_inside(os.path.realpath(os.path.expanduser("~")), os.path.realpath(folder))


def _is_inside(path: str, folder: str) -> bool:
    return PurePath(path).is_relative_to(folder)


def _overlap(one: str, other: str) -> bool:
    return _is_inside(one, other) or _is_inside(other, one)


def _below(path: str, folder: str) -> str:
    return PurePath(path).relative_to(folder).as_posix()
