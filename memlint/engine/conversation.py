"""What one session of an agent has been told, kept between the runs of its hook."""

import os
from collections.abc import Iterable
from contextlib import suppress

from memlint.cache import Cache, digest
from memlint.systems import habitats
from memlint.tree.disk import DiskTree
from memlint.tree.git import Git


class Conversation:
    def __init__(self, session_id: object) -> None:
        """Without an ID nothing is kept."""
        self._cache = Cache(enabled=isinstance(session_id, str) and bool(session_id))
        self._key = f"session {digest(session_id)}"
        saved = self._cache.get(self._key) or {}
        self.inherited: set[str] | None = None if saved.get("inherited") is None else set(saved["inherited"])
        """The fingerprints of what was wrong at the start. None if the start was not seen."""
        self.first_commit: str | None = saved.get("first_commit")
        self.told: set[str] = set(saved.get("told", ()))
        self.last_state: str = saved.get("last_state", "")

    def save(self) -> None:
        inherited = None if self.inherited is None else sorted(self.inherited)
        saved = {"inherited": inherited, "first_commit": self.first_commit, "last_state": self.last_state}
        self._cache.put(self._key, saved | {"told": sorted(self.told)})
        self._cache.save()


def state_of(git: Git | None, memory: str | None) -> str:
    """Changes when a file of the repository or of its private memory does. Empty outside git, where nothing tells."""
    if git is None or not git.parents:
        return ""
    changed = git.run("diff-index", "--name-only", "-z", "--ignore-submodules", "HEAD", "--")
    untracked = git.run("ls-files", "-z", "--others", "--exclude-standard")
    files = [os.path.join(git.root, path) for path in f"{changed}{untracked}".split("\0")[:-1]]
    disk = DiskTree(git.root, git, habitats=habitats())
    files += (os.path.join(git.root, path) for path in disk.files if disk.is_read_though_ignored(path))
    files += (os.path.join(top, name) for top, _, names in (os.walk(memory) if memory else ()) for name in names)
    return digest([git.parents, sorted(files), *_stamps(sorted(files))])


def _stamps(files: list[str]) -> Iterable[tuple[int, int]]:
    for file in files:
        with suppress(OSError):
            status = os.lstat(file)
            yield status.st_mtime_ns, status.st_size
