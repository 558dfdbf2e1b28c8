"""The commits that lead to a tree, and each file's changes in them.

It holds one row for each change, and never a listing for each commit. A folder has a row where it comes or goes.
Every commit is compared with its first parent, so the state of a file at a commit is its last change on that commit's
line of first parents.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from memlint.tree import paths
from memlint.tree.git import SUBMODULE_MODE, SYMLINK_MODE
from memlint.tree.steps import StepIndex, short

LOG_FORMAT = "--format=%H %T %at %P"
DIFF_OPTIONS = ("--raw", "-t", "-z", "--no-abbrev")
FOLDER_MODE = "040000"
ALWAYS, NEVER = -1, 2**62
"""Before and after every generation."""


@dataclass(eq=False, slots=True)
class Commit:
    id: str
    tree: str
    authored: int
    """In seconds since 1970."""
    parents: list["Commit"] = field(default_factory=list, repr=False)
    step: str = ""
    """The tree of its first parent, and its own."""
    generation: int = 0
    """Greater than that of every ancestor."""
    number: int = 0
    heirs: int = 1
    """The commits whose line of first parents passes through this one have the next `heirs` numbers, with its own."""
    arrival: int = NEVER
    """The generation of the first commit on the main line, the tip's first parents, with this one in its history."""
    fork: int = ALWAYS
    """The generation of the last commit on the main line that this one has in its history."""

    @property
    def order(self) -> tuple[int, int, str]:
        """The same in every clone, with each commit after its ancestors."""
        return self.generation, self.authored, self.id

    def leads_to(self, other: "Commit") -> bool:
        """Whether this commit is the other, or on its line of first parents."""
        return self.number <= other.number < self.number + self.heirs


class Change(NamedTuple):
    commit: Commit
    mode: str
    blob: str
    """Empty if the commit removed the file."""


Spans = tuple[list[int], list[Change | None]]
"""The commit numbers from which on a file is in another version, and those versions."""


def changed_files(diff: str) -> Iterator[tuple[str, str]]:
    """The rows of the index: each path with its new mode and blob. A folder's path ends in a slash."""
    fields, edited_folder = diff.split("\0"), f":{FOLDER_MODE} {FOLDER_MODE}"
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        if not header.startswith(edited_folder):
            old_mode, mode, _, blob, status = header[1:].split(" ")
            yield f"{path}/" if FOLDER_MODE in (old_mode, mode) else path, "" if status == "D" else mode + blob


def read_commits(log: str, empty_tree: str) -> list[Commit]:
    """The output of `git log --topo-order --reverse` as commits, the oldest first."""
    commits: dict[str, Commit] = {}
    for id, tree, authored, *parents in (line.split(" ") for line in log.splitlines()):
        commit = commits[id] = Commit(id, tree, int(authored or 0), [commits[parent] for parent in parents if parent])
        commit.step = f"{commit.parents[0].tree if commit.parents else empty_tree} {tree}"
        commit.generation = max((parent.generation + 1 for parent in commit.parents), default=0)
    ordered = list(commits.values())
    _number_by_first_parents(ordered)
    _place_on_main_line(ordered)
    return ordered


def _number_by_first_parents(commits: list[Commit]) -> None:
    for commit in reversed(commits):
        if commit.parents:
            commit.parents[0].heirs += commit.heirs
    next_free: dict[Commit | None, int] = {None: 0}
    for commit in commits:
        parent = commit.parents[0] if commit.parents else None
        commit.number = next_free[parent]
        next_free[parent] += commit.heirs
        next_free[commit] = commit.number + 1


def _place_on_main_line(commits: list[Commit]) -> None:
    """A history that was imported from another repository counts as forking just before it arrives."""
    for commit in reversed(commits):
        if commit.leads_to(commits[-1]):
            commit.arrival = commit.fork = commit.generation
        for parent in commit.parents:
            parent.arrival = min(parent.arrival, commit.arrival)
    for commit in commits:
        if commit.fork == ALWAYS and commit.parents:
            commit.fork = max(parent.fork for parent in commit.parents)
        elif commit.fork == ALWAYS and commit.arrival != NEVER:
            commit.fork = commit.arrival - 1


def first_fork(commits: Iterable[Commit]) -> int:
    """A commit whose `arrival` is at most this is in the history of them all."""
    return min((commit.fork for commit in commits), default=NEVER)


def ancestry(tips: Iterable[Commit]) -> set[Commit]:
    """The commits, with all their ancestors."""
    found = set(waiting := list(tips))
    while waiting:
        new = [parent for parent in waiting.pop().parents if parent not in found]
        found.update(new)
        waiting += new
    return found


def newest_first(commits: Iterable[Commit]) -> list[Commit]:
    """Merges come last, since each repeats what a commit of its branch did."""
    return sorted(set(commits), key=lambda commit: (len(commit.parents) < 2, commit.order), reverse=True)


def _spans_of(changes: Iterable[Change]) -> Spans:
    """A change holds for the heirs of its commit, but for those that have a later one. So the spans are nested."""
    starts: list[int] = [0]
    versions: list[Change | None] = [None]
    around: list[Change] = []
    for change in (*sorted(changes, key=lambda change: change.commit.number), None):
        while around and not (change and around[-1].commit.leads_to(change.commit)):
            ended = around.pop().commit
            starts.append(ended.number + ended.heirs)
            versions.append(around[-1] if around else None)
        if change:
            around.append(change)
            starts.append(change.commit.number)
            versions.append(change)
    return starts, [version if version and version.blob else None for version in versions]


class Timeline:
    def __init__(self, commits: list[Commit], index: StepIndex) -> None:
        """`index` covers the commits, and may know others."""
        self.commits = {commit.id: commit for commit in commits}
        self._index = index
        self._by_step: dict[str, list[Commit]] = {}
        for commit in commits:
            self._by_step.setdefault(short(commit.step), []).append(commit)
        self.paths: Mapping[str, str] = {path: rows for path, rows in index.packed.items() if path[-1] != "/"}
        """Every file that a commit had. Some may be from other branches, and have no changes here."""
        self._changes: dict[str, list[Change]] = {}
        self._spans: dict[str, Spans] = {}
        self._plain = {"": True}

    def rows(self, index: StepIndex, key: str) -> list[tuple[Commit, str]]:
        """The rows of an index that belong to these commits."""
        return [(commit, value) for step, value in index.rows(key) for commit in self._by_step.get(step, ())]

    def changes(self, path: str) -> list[Change]:
        """Those of a file, or of a folder with its slash, the newest first."""
        if path not in self._changes:
            found = (Change(commit, value[:6], value[6:]) for commit, value in self.rows(self._index, path))
            self._changes[path] = sorted(found, key=lambda change: change.commit.order, reverse=True)
        return self._changes[path]

    def has(self, path: str) -> bool:
        """Whether one of these commits had a file."""
        return any(step in self._by_step for step, _ in self._index.rows(path))

    def version(self, path: str, commit: Commit) -> Change | None:
        """A file as a commit had it. None if it had no such file."""
        if path not in self._spans:
            self._spans[path] = _spans_of(self.changes(path))
        starts, versions = self._spans[path]
        return versions[bisect_right(starts, commit.number) - 1]

    def exists(self, path: str, commit: Commit) -> bool:
        """Whether a commit had a file or a folder."""
        is_a_file = path in self.paths and self.version(path, commit)
        return bool(is_a_file or (f"{path}/" in self._index.packed and self.version(f"{path}/", commit)))

    def horizon(self, commits: Sequence[Commit]) -> int:
        """A commit whose `arrival` is at most this is older than all of these, both in history and by date."""
        dates, arrivals = self._first_arrivals
        later = bisect_right(dates, min((commit.authored for commit in commits), default=NEVER))
        return min(first_fork(commits), arrivals[later] - 1)

    @cached_property
    def _first_arrivals(self) -> tuple[list[int], list[int]]:
        """The dates in order, and for each the first arrival of a commit that is at least as young."""
        by_date = sorted((commit.authored, commit.arrival) for commit in self.commits.values())
        firsts = accumulate((arrival for _, arrival in reversed(by_date)), min, initial=NEVER)
        return [authored for authored, _ in by_date], list(firsts)[::-1]

    def is_plain(self, path: str) -> bool:
        """Whether neither a path nor a folder around it ever was a symlink or a submodule."""
        if path not in self._plain:
            rows = self.paths.get(path, "")
            is_link = f" {SYMLINK_MODE}" in rows or f" {SUBMODULE_MODE}" in rows
            self._plain[path] = not is_link and self.is_plain(paths.parent(path))
        return self._plain[path]

    def version_before(self, path: str, commit: Commit) -> Change | None:
        return self.version(path, commit.parents[0]) if commit.parents else None

    @cached_property
    def entries(self) -> dict[str, set[str]]:
        """For every folder that a commit had, the paths of all that was ever directly in it."""
        found: dict[str, set[str]] = {}
        for path in self._files_and_folders:
            found.setdefault(paths.parent(path), set()).add(path)
        return found

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        return paths.by_basename(sorted(self._files_and_folders))

    @cached_property
    def _files_and_folders(self) -> set[str]:
        return {path.removesuffix("/") for path in self._index.packed}
