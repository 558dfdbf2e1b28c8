"""The commits that lead to a tree, and each file's changes in them.

It holds one row for each change, and never a listing for each commit. Every commit is compared with its first parent,
so the state of a file at a commit is its last change on that commit's line of first parents.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memlint.tree import paths
from memlint.tree.git import split_raw_diff
from memlint.tree.steps import StepIndex, short

LOG_FORMAT = "--format=%H %T %at %P"
DIFF_OPTIONS = ("--raw", "-z", "--no-abbrev")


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


def changed_files(diff: str) -> Iterator[tuple[str, str]]:
    """The rows of the index: each path with its new mode and blob."""
    return (
        (path, "" if status == "D" else mode + blob) for (_, mode, _, blob, status), (path,) in split_raw_diff(diff)
    )


def read_commits(log: str, empty_tree: str) -> list[Commit]:
    """The output of `git log --topo-order --reverse` as commits, the oldest first."""
    commits: dict[str, Commit] = {}
    for id, tree, authored, *parents in (line.split(" ") for line in log.splitlines()):
        commit = commits[id] = Commit(id, tree, int(authored or 0), [commits[parent] for parent in parents if parent])
        commit.step = f"{commit.parents[0].tree if commit.parents else empty_tree} {tree}"
        commit.generation = max((parent.generation + 1 for parent in commit.parents), default=0)
    ordered = list(commits.values())
    _number_by_first_parents(ordered)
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


class Timeline:
    def __init__(self, commits: list[Commit], index: StepIndex) -> None:
        """`index` covers the commits, and may know others."""
        self.commits = {commit.id: commit for commit in commits}
        self._index = index
        self._by_step: dict[str, list[Commit]] = {}
        for commit in commits:
            self._by_step.setdefault(short(commit.step), []).append(commit)
        self._changes: dict[str, list[Change]] = {}

    def rows(self, index: StepIndex, key: str) -> list[tuple[Commit, str]]:
        """The rows of an index that belong to these commits."""
        return [(commit, value) for step, value in index.rows(key) for commit in self._by_step.get(step, ())]

    def changes(self, path: str) -> list[Change]:
        """Those of one file, the newest first."""
        if path not in self._changes:
            found = (Change(commit, value[:6], value[6:]) for commit, value in self.rows(self._index, path))
            self._changes[path] = sorted(found, key=lambda change: change.commit.order, reverse=True)
        return self._changes[path]

    def has(self, path: str) -> bool:
        """Whether one of these commits had a file."""
        return any(step in self._by_step for step, _ in self._index.rows(path))

    def version(self, path: str, commit: Commit) -> Change | None:
        """A file as a commit had it. None if it had no such file."""
        last = next((change for change in self.changes(path) if change.commit.leads_to(commit)), None)
        return last if last and last.blob else None

    @property
    def paths(self) -> Collection[str]:
        """Every file that a commit had. Some may be from other branches, and have no changes here."""
        return self._index.packed

    @cached_property
    def entries(self) -> dict[str, set[str]]:
        """For every folder that a commit had, the paths of all that was ever directly in it."""
        found: dict[str, set[str]] = {}
        for path in (*self.paths, *paths.folders_of(self.paths) - {""}):
            found.setdefault(paths.parent(path), set()).add(path)
        return found

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        return paths.by_basename(sorted({*self.paths, *self.entries} - {""}))

    def files_within(self, path: str) -> Iterator[str]:
        """The file of this name, and all that ever lay in a folder of this name."""
        if path in self.paths:
            yield path
        for entry in self.entries.get(path, ()):
            yield from self.files_within(entry)
