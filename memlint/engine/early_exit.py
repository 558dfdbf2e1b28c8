"""Letting a commit pass unread, if it stays clear of the footprint of the hook's last full run."""

import os

from memlint.cache import Cache, digest
from memlint.engine.footprint import Footprint
from memlint.parse.code.declarations import can_declare, names_dropped_by
from memlint.tree.git import PATCH_OPTIONS, Git, split_raw_diff

MAX_PATHS_IN_A_COMMAND = 200
FILE_MODES = ("100644", "100755")
ABSENT = "000000"

Versions = dict[str, list[str]]
"""For each file that differs from a commit's: its mode and blob there, and then in the index."""


class EarlyExit:
    def __init__(self, git: Git, setting: object) -> None:
        """`setting` is all that the rules know besides the tree: the day and the command line."""
        self._git, self._setting = git, digest(setting)
        self._cache, self._key = Cache(enabled=True), f"footprint {digest(git.git_dir)}"

    def is_safe(self) -> bool:
        """Whether the last commit and the index both equal the footprint's tree, as far as the rules saw it."""
        saved = self._cache.get(self._key)
        if not saved or saved["setting"] != self._setting:
            return False
        footprint = Footprint(saved["marks"])
        staged, since_saved = self._staged("HEAD"), self._staged(saved["commit"])
        if staged is None or since_saved is None:
            return False
        meanwhile = _between(saved["staged"], since_saved)
        if any(self._matters(footprint, *change) for changes in (staged, meanwhile) for change in changes.items()):
            return False
        edited = [path for path, (old_mode, *_) in staged.items() if old_mode != ABSENT and can_declare(path)]
        return not (edited and any(map(footprint.depends_on_name, self._names_at_stake(edited))))

    def remember(self, footprint: Footprint) -> None:
        """Keep the footprint of the index, which is told by how it differs from the last commit."""
        for commit in self._git.parents[:1]:
            saved = {"setting": self._setting, "commit": commit, "staged": self._staged(commit)}
            self._cache.put(self._key, saved | {"marks": sorted(footprint.marks)})
            self._cache.save()

    def _staged(self, commit: str) -> Versions | None:
        options = ("--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ita-invisible-in-index")
        output = self._git.attempt("diff-index", *options, "--ignore-submodules=none", commit, "--")
        if output is None:
            return None
        return {path: [old_mode, old, mode, new] for (old_mode, mode, old, new, _), (path,) in split_raw_diff(output)}

    def _matters(self, footprint: Footprint, path: str, versions: list[str]) -> bool:
        """A removal can break any reference, and a symlink or a submodule changes where paths lead."""
        old_mode, _, mode, _ = versions
        if mode not in FILE_MODES or old_mode not in (*FILE_MODES, ABSENT):
            return True
        if old_mode == ABSENT:
            return footprint.depends_on_absence(os.path.basename(self._git.root), path)
        return footprint.depends_on_content(path)

    def _names_at_stake(self, edited: list[str]) -> set[str]:
        """From the changed lines alone, so it may hold names that other lines keep."""
        named = edited if len(edited) <= MAX_PATHS_IN_A_COMMAND else []
        patch = self._git.run("diff-index", "--cached", *PATCH_OPTIONS, "--diff-filter=M", "HEAD", "--", *named)
        return {name for _, name in names_dropped_by(patch)}


def _between(earlier: Versions, later: Versions) -> Versions:
    """The change from one state to another, given how each differs from one commit."""
    found = {}
    for path in earlier.keys() | later.keys():
        old = earlier[path][2:] if path in earlier else later[path][:2]
        new = later[path][2:] if path in later else earlier[path][:2]
        if old != new:
            found[path] = old + new
    return found
