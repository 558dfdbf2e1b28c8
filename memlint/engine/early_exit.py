"""Letting a commit pass unread, if it stays clear of the footprint of the hook's last full run."""

import os
import time
import zlib
from contextlib import suppress

from memlint.build import installation_id
from memlint.engine.footprint import Footprint
from memlint.parse.code.declarations import can_declare, names_at_stake, removed_lines, words_in
from memlint.tree.git import MAX_FILE_BYTES, Git, split_raw_diff

FILE_NAME = "memlint-footprint"
"""In git's own folder. Opening the cache would take as long as all the rest of an early exit."""
FILE_MODES = ("100644", "100755")
ABSENT = "000000"

Versions = dict[str, list[str]]
"""For each file that differs from a commit's: its mode and blob there, and then in the index."""


def may_pass_unread(words: list[str]) -> bool:
    """Whether the hook, started with these arguments, is at a commit that cannot bring a finding."""
    git = Git.discover(os.getcwd()) if "GIT_INDEX_FILE" in os.environ else None
    return git is not None and EarlyExit(git, words).is_safe()


class EarlyExit:
    def __init__(self, git: Git, words: list[str]) -> None:
        """Each command line has its own footprint. So it need not be parsed, which takes a sixth of an early exit."""
        self._git, self._day, options = git, time.strftime("%Y-%m-%d"), list(words)
        while "--today" in options[:-1]:
            self._day = options.pop(options.index("--today") + 1)
            options.remove("--today")
        self._setting = f"{installation_id()} {options!a}"
        suffix = f"-{zlib.crc32(ascii(options).encode()):x}" if options else ""
        self._file = os.path.join(git.git_dir, FILE_NAME + suffix)

    def is_safe(self) -> bool:
        """Whether the last commit and the index both equal the footprint's tree, as far as the rules saw it."""
        try:
            with open(self._file, "rb") as file:
                then_staged, marks, commit, day, setting = os.fsdecode(file.read()).rsplit("\n", 4)
        except (OSError, ValueError):
            return False
        if setting != self._setting or day not in ("", self._day):
            return False
        footprint, diff = Footprint(marks.split(), day), self._staged("HEAD")
        if diff is None or self._any_matters(footprint, staged := _versions(diff)):
            return False
        if (since := self._staged(commit)) is None:
            return False
        since_footprint = _between(_versions(then_staged), _versions(since))
        # A run that had a file cannot tell what the rules would have found without it.
        if not _added(staged) <= _added(since_footprint) or self._any_matters(footprint, since_footprint):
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
        # The setting comes last, so that half a file has none.
        lines = (staged, " ".join(sorted(footprint.marks)), commit, footprint.day, self._setting)
        with suppress(OSError), open(self._file, "wb") as file:
            file.write(os.fsencode("\n".join(lines)))

    def _staged(self, commit: str) -> str | None:
        options = ("--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--ita-invisible-in-index")
        return self._git.attempt("diff-index", *options, "--ignore-submodules=none", commit, "--")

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
        removed = removed_lines(old, new)
        if not any(footprint.depends_on_name(word.decode()) for word in words_in(removed)):
            return False  # Compiling a language's patterns would take a quarter of an early exit.
        return any(map(footprint.depends_on_name, names_at_stake(path, removed, new)))


def _versions(diff: str) -> Versions:
    return {path: [old_mode, old, mode, new] for (old_mode, mode, old, new, _), (path,) in split_raw_diff(diff)}


def _added(changes: Versions) -> set[str]:
    return {path for path, (old_mode, *_) in changes.items() if old_mode == ABSENT}


def _between(earlier: Versions, later: Versions) -> Versions:
    """The change from one state to another, given how each differs from one commit."""
    found = {}
    for path in earlier.keys() | later.keys():
        old = earlier[path][2:] if path in earlier else later[path][:2]
        new = later[path][2:] if path in later else earlier[path][:2]
        if old != new:
            found[path] = old + new
    return found
