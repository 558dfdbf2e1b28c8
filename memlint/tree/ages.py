"""When files and lines last changed. An uncommitted change is dated today."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from memlint.tree.base import Tree
from memlint.tree.git import PATCH_OPTIONS, split_patch
from memlint.tree.log import Log
from memlint.tree.pending import PendingTree

PATHS_PER_CALL = 200


class Ages:
    def __init__(self, tree: Tree, log: Log | None, today: date) -> None:
        self._tree = tree
        self._log = log
        self._today = today
        self._tip = log.tip_of(tree) if log else None

    def files(self, folder: str, wanted: Sequence[str]) -> dict[str, date]:
        """The day of the last change to each wanted file of `folder`."""
        if self._log is None:
            return {path: self._modified(path) for path in wanted}
        days: dict[str, date] = {}
        if self._tip and wanted:
            options = ("--no-renames", "--name-only", "-z", "--format=/%as")
            for day, path in _split_log(self._log.ask("log", *options, self._tip, "--", folder or ".")):
                days.setdefault(path, self._day(day))
        return {path: days.get(path, self._today) if self._is_committed(path) else self._today for path in wanted}

    def created(self, path: str) -> date | None:
        """The day of the commit that added a file, under this name or an earlier one."""
        if not (self._log and self._tip):
            return None
        days = self._log.ask(
            "log", "--follow", "-M100%", "--diff-filter=A", "--format=%as", self._tip, "--", path
        ).split()
        return self._day(days[0]) if days else None

    def lines(self, wanted: Sequence[str], essence: Callable[[str], str]) -> dict[tuple[str, str], date]:
        """The day on which each committed line appeared, by path and essence. Empty outside git.

        A commit that only moves a line, or changes it without changing its essence, leaves its age alone.
        """
        if not (self._log and self._tip and wanted):
            return {}
        days: dict[tuple[str, str], date] = {}
        for path, line, day in _added_lines(self._log, self._tip, wanted, essence):
            days.setdefault((path, line), self._day(day))
        head = self._log.tree(self._tip)
        committed = ((path, essence(os.fsdecode(line))) for path in wanted for line in _lines(head, path))
        return {line: days[line] for line in committed if line in days}

    def _day(self, text: str) -> date:
        try:
            return date.fromisoformat(text)
        except ValueError:  # Git accepts years that Python does not.
            return self._today

    def _is_committed(self, path: str) -> bool:
        if not (self._log and self._tip):
            return False
        head = self._log.tree(self._tip)
        if path not in head.files:
            return False
        # With `core.autocrlf`, a file that nobody changed differs from its blob.
        return self._tree.blob_id(path) == head.files[path] or _lines(self._tree, path) == _lines(head, path)

    def _modified(self, path: str) -> date:
        if isinstance(self._tree, PendingTree) and path in self._tree.changes:
            return self._today
        return date.fromtimestamp(os.lstat(os.path.join(self._tree.root, path)).st_mtime)


def _lines(tree: Tree, path: str) -> list[bytes]:
    return tree.read_or_empty(path).splitlines()


def _split_log(output: str) -> Iterator[tuple[str, str]]:
    """`git log --name-only -z --format=/HEADER` as (header, path) pairs. No path starts with a slash."""
    header = ""
    for field in output.split("\0"):
        field = field.removeprefix("\n")
        if field.startswith("/"):
            header = field[1:]
        elif field:
            yield header, field


def _added_lines(
    log: Log, tip: str, wanted: Sequence[str], essence: Callable[[str], str]
) -> Iterator[tuple[str, str, str]]:
    """The path, essence and day of each line that a commit added, the newest first. A moved line is not added."""
    for first in range(0, len(wanted), PATHS_PER_CALL):
        output = log.ask("log", *PATCH_OPTIONS, "--format=/%as", tip, "--", *wanted[first : first + PATHS_PER_CALL])
        for commit in f"\n{output}".split("\n/")[1:]:
            day = commit.partition("\n")[0]
            for path, old, new in split_patch(commit):
                yield from ((path, line, day) for line in Counter(map(essence, new)) - Counter(map(essence, old)))
