"""Which state of the code a line of a note was written for."""

import os
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from memlint.errors import UnreadableError
from memlint.tree.base import MAX_FILE_BYTES, Tree
from memlint.tree.history import Log

PATHS_PER_CALL = 200


def essence(line: str) -> str:
    return " ".join(line.removeprefix("\ufeff").split())


def added_lines(
    log: Log, tip: str, wanted: Sequence[str], essence: Callable[[str], str], header: str
) -> Iterator[tuple[str, str, str]]:
    """The path, essence and commit `header` of each line that a commit added, the newest first.

    A commit that only moves a line, or changes it without changing its essence, does not add it.
    """
    options = ("-p", "-U0", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv", "--text")
    for first in range(0, len(wanted), PATHS_PER_CALL):
        output = log.ask("log", *options, f"--format=/{header}", tip, "--", *wanted[first : first + PATHS_PER_CALL])
        for commit in f"\n{output}".split("\n/")[1:]:
            label, *diff = commit.split("\n")
            gain: Counter[tuple[str, str]] = Counter()
            path, is_in_hunk = "", False
            for line in diff:
                if line.startswith(("diff ", "@@")):
                    is_in_hunk = line.startswith("@@")
                elif not is_in_hunk and line.startswith("+++ "):
                    path = line[4:].rstrip("\t")
                elif is_in_hunk and line.startswith(("+", "-")):
                    gain[path, essence(line[1:])] += 1 if line[0] == "+" else -1
            yield from ((*added, label) for added in +gain)


class Blame:
    """Knows no line, as is right outside git and for the base of a comparison."""

    def commits(self, lines: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
        """For each path and line, the commits whose code it describes. None for a line that is not committed."""
        return [()] * len(lines)

    def was_written_by(self, commit: str, path: str, line: str) -> bool:
        """Whether a commit put the line into a note that was there before. An empty commit is the coming one."""
        return False


class GitBlame(Blame):
    """In a comparison, a line that a base has counts as written there, so that only the change is held against it."""

    def __init__(self, tree: Tree, log: Log, bases: Sequence[Tree]) -> None:
        self._log = log
        self._bases = [base.commit for base in bases if base.commit]
        self._tip = tree.commit or next(iter(log.git.parents), None)
        self._lines: dict[tuple[str, str], set[str] | None] = {}

    def commits(self, lines: Sequence[tuple[str, str]]) -> list[tuple[str, ...]]:
        found = [tuple(base for base in self._bases if self._has(base, *line)) for line in lines]
        if self._tip is None or self._tip in self._bases:
            return found
        added = self._added(self._tip, sorted({path for (path, _), old in zip(lines, found, strict=True) if not old}))
        for number, (path, line) in enumerate(lines):
            if not found[number] and (commit := added.get(path, {}).get(_digest(essence(line)))):
                found[number] = (commit,) if self._has(self._tip, path, line) else ()
        return found

    def _added(self, tip: str, wanted: list[str]) -> dict[str, dict[str, str]]:
        def compute(missing: list[str]) -> dict[str, dict[str, str]]:
            added: dict[str, dict[str, str]] = {path: {} for path in missing}
            for path, line, commit in added_lines(self._log, tip, missing, essence, "%H"):
                added.get(path, {}).setdefault(_digest(line), commit)
            return added

        return self._log.remembered(f"lines {tip}", wanted, compute)

    def was_written_by(self, commit: str, path: str, line: str) -> bool:
        before = f"{commit}^" if commit else next(iter(self._bases), self._tip)
        if before is None or self._lines_of(before, path) is None or self._has(before, path, line):
            return False
        return not commit or self._has(commit, path, line)

    def _has(self, commit: str, path: str, line: str) -> bool:
        return essence(line) in (self._lines_of(commit, path) or ())

    def _lines_of(self, commit: str, path: str) -> set[str] | None:
        if (commit, path) not in self._lines:
            try:
                content = self._log.git.read_blob(f"{commit}:{path}", MAX_FILE_BYTES) if "\n" not in path else b""
                self._lines[commit, path] = {essence(os.fsdecode(line)) for line in content.splitlines()}
            except UnreadableError:
                self._lines[commit, path] = None
        return self._lines[commit, path]


def _digest(line: str) -> str:
    """The cache holds no text of a note that may have a secret."""
    return f"{zlib.crc32(os.fsencode(line)):x}"
