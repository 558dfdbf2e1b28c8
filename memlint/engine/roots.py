"""From the paths on the command line to the roots that they lie in."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from memlint.errors import MemlintError
from memlint.model.request import Root
from memlint.systems import SYSTEMS
from memlint.tree.git import Git


def find_roots(given: Sequence[str], *, must_exist: bool) -> list[Root]:
    roots: dict[str, Root] = {}
    repositories: dict[str, Git | None] = {}
    for path in given:
        location = os.path.abspath(path)
        if must_exist and not os.path.lexists(location):
            raise MemlintError(f"the path `{path}` does not exist")
        folder = location
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        real = os.path.realpath(folder)
        if real not in repositories:
            repositories[real] = Git.discover(real)
        if git := repositories[real]:
            top, location = git.root, os.path.join(real, os.path.relpath(location, folder))
        else:
            top = _whole_store(folder)
        named = PurePath(os.path.relpath(location, top)).as_posix()
        roots.setdefault(top, Root(top, git, [])).named.append("" if named == "." else named)
    return _without_nested(list(roots.values()))


def _without_nested(roots: list[Root]) -> list[Root]:
    """Merge a root outside git into the one around it, so that no file is read twice."""
    kept: list[Root] = []
    for root in sorted(roots, key=lambda root: root.folder):
        outer = next(
            (o for o in kept if not (o.git or root.git) and PurePath(root.folder).is_relative_to(o.folder)), None
        )
        if outer is None:
            kept.append(root)
        else:
            outer.named.extend(PurePath(root.folder, path).relative_to(outer.folder).as_posix() for path in root.named)
    return kept


def _whole_store(folder: str) -> str:
    """The nearest folder that holds all of the store that `folder` is in, or else the folder itself."""
    inner = PurePath(folder)
    for above in (inner, *inner.parents):
        for system in SYSTEMS.values():
            if root := system.layout.root_at(above, inner.relative_to(above).parts):
                return str(root)
    return folder
