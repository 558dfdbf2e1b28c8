"""Letting a commit pass unread, if it stays clear of the footprint of the hook's last full run."""

import json
import os
from contextlib import suppress

from memlint.build import installation_id
from memlint.engine.footprint import Footprint
from memlint.parse.code.declarations import can_declare, names_at_stake
from memlint.tree.git import MAX_FILE_BYTES, Git, split_raw_diff

FILE_NAME = "memlint-footprint"
"""In git's own folder. Opening the cache would take as long as all the rest of an early exit."""
FILE_MODES = ("100644", "100755")
ABSENT = "000000"

Versions = dict[str, list[str]]
"""For each file that differs from a commit's: its mode and blob there, and then in the index."""


class EarlyExit:
    def __init__(self, git: Git, day: str, options: object) -> None:
        """`options` are those of the command line that the rules can see."""
        self._git, self._day, self._setting = git, day, f"{installation_id()} {options!a}"
        self._file = os.path.join(git.git_dir, FILE_NAME)

    def is_safe(self) -> bool:
        """Whether the last commit and the index both equal the footprint's tree, as far as the rules saw it."""
        try:
            with open(self._file, "rb") as file:
                saved = json.load(file)
        except (OSError, ValueError):
            return False
        if saved.get("setting") != self._setting or saved["day"] not in (None, self._day):
            return False
        footprint, staged = Footprint(saved["marks"], saved["day"]), self._staged("HEAD")
        if staged is None or self._any_matters(footprint, staged):
            return False
        since_saved = self._staged(saved["commit"])
        if since_saved is None or self._any_matters(footprint, _between(saved["staged"], since_saved)):
            return False
        try:
            return not any(self._drops_a_name(footprint, *change) for change in staged.items())
        finally:
            self._git.close()

    def remember(self, footprint: Footprint) -> None:
        """Keep the footprint of the index, which is told by how it differs from the last commit."""
        commit = next(iter(self._git.parents), None)
        if commit is None or (staged := self._staged(commit)) is None:
            return
        saved = {"setting": self._setting, "day": footprint.day, "commit": commit, "staged": staged}
        with suppress(OSError), open(self._file, "w", encoding="ascii") as file:  # Half a file is no JSON.
            file.write(json.dumps(saved | {"marks": sorted(footprint.marks)}))

    def _staged(self, commit: str) -> Versions | None:
        options = ("--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ita-invisible-in-index")
        output = self._git.attempt("diff-index", *options, "--ignore-submodules=none", commit, "--")
        if output is None:
            return None
        return {path: [old_mode, old, mode, new] for (old_mode, mode, old, new, _), (path,) in split_raw_diff(output)}

    def _any_matters(self, footprint: Footprint, changes: Versions) -> bool:
        return any(self._matters(footprint, *change) for change in changes.items())

    def _matters(self, footprint: Footprint, path: str, versions: list[str]) -> bool:
        """A removal can break any reference, and a symlink or a submodule changes where paths lead."""
        old_mode, _, mode, _ = versions
        if mode not in FILE_MODES or old_mode not in (*FILE_MODES, ABSENT):
            return True
        if old_mode == ABSENT:
            return footprint.depends_on_absence(os.path.basename(self._git.root), path)
        return footprint.depends_on_content(path)

    def _drops_a_name(self, footprint: Footprint, path: str, versions: list[str]) -> bool:
        """Whether an edit removes the declaration of a name that a note gives, or changes its value."""
        old_mode, old_blob, _, blob = versions
        if old_mode == ABSENT or not can_declare(path):
            return False
        contents = dict(self._git.read_blobs([old_blob, blob], MAX_FILE_BYTES + 1))
        old, new = contents.get(old_blob), contents.get(blob)
        if old is None or new is None or max(len(old), len(new)) > MAX_FILE_BYTES:
            return True
        removed = b"\n".join(set(old.splitlines()).difference(new.splitlines()))
        return bool(removed) and any(map(footprint.depends_on_name, names_at_stake(path, removed, new)))


def _between(earlier: Versions, later: Versions) -> Versions:
    """The change from one state to another, given how each differs from one commit."""
    found = {}
    for path in earlier.keys() | later.keys():
        old = earlier[path][2:] if path in earlier else later[path][:2]
        new = later[path][2:] if path in later else earlier[path][:2]
        if old != new:
            found[path] = old + new
    return found
