"""An old commit, seen through the timeline. It answers what it is asked, and holds no listing."""

import os

from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place, Presence, follow_symlinks
from memlint.tree.git import SUBMODULE_MODE, SYMLINK_MODE
from memlint.tree.log import Log
from memlint.tree.timeline import Commit, Timeline


class PastTree:
    def __init__(self, log: Log, timeline: Timeline, commit: Commit) -> None:
        self._log, self._timeline, self.commit = log, timeline, commit

    def look_up(self, path: str) -> Place:
        if path and path.isascii() and self._timeline.is_plain(path) and not paths.leaves_root(path):
            return Place(Presence.FOUND if self._exists(path) else Presence.MISSING, path)
        path = follow_symlinks(path, self._link_target)
        if paths.leaves_root(path) or any(self._mode(folder) == SUBMODULE_MODE for folder in paths.ancestors(path)):
            return UNKNOWN
        namesakes = () if path.isascii() else self._timeline.by_basename.get(paths.composed(paths.basename(path)), ())
        spellings = (path, *(known for known in namesakes if paths.composed(known) == paths.composed(path)))
        found = next(filter(self._exists, spellings), None) if path else ""
        return Place(Presence.MISSING, path) if found is None else Place(Presence.FOUND, found)

    def ending_in(self, tail: str) -> list[str]:
        return list(filter(self._exists, paths.with_tail(self._timeline.by_basename, tail)))

    def entries(self, folder: str) -> dict[str, bool]:
        present = filter(self._exists, self._timeline.entries.get(folder, ()))
        return {paths.basename(path): self._mode(path) in ("", SUBMODULE_MODE) for path in present}

    def content(self, path: str) -> bytes | None:
        version = self._timeline.version(self.look_up(path).path, self.commit)
        return self._log.blob(version.blob) if version and version.mode != SUBMODULE_MODE else None

    def _exists(self, path: str) -> bool:
        return self._timeline.exists(path, self.commit)

    def _mode(self, path: str) -> str:
        """Empty for what is no file here."""
        version = self._timeline.version(path, self.commit) if path in self._timeline.paths else None
        return version.mode if version else ""

    def _link_target(self, path: str) -> str | None:
        version = self._timeline.version(path, self.commit) if self._mode(path) == SYMLINK_MODE else None
        return os.fsdecode(self._log.blob(version.blob) or b"/") if version else None
