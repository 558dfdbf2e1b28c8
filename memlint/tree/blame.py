"""Which state of the code a line of a note was written for."""

import os
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memlint.errors import UnreadableError
from memlint.tree.base import MAX_FILE_BYTES, Tree
from memlint.tree.history import Log

PATHS_PER_CALL = 200


def essence(line: str) -> str:
    return " ".join(line.removeprefix("\ufeff").split())


def added_lines(
    log: Log, tip: str, wanted: Sequence[str], essence: Callable[[str], str], header: str
) -> Iterator[tuple[str, str, str]]:
    """The path, essence and commit `header` of each line that a commit added, the newest first."""
    for path, hunks, label in _patches(log, tip, wanted, header):
        yield from ((path, line, label) for line in _gained(hunks, essence))


def _patches(log: Log, tip: str, wanted: Sequence[str], header: str) -> Iterator[tuple[str, str, str]]:
    """The path, hunks and commit `header` of each change to a file, the newest first."""
    options = ("-p", "-U0", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv", "--text")
    for first in range(0, len(wanted), PATHS_PER_CALL):
        output = log.ask("log", *options, f"--format=/{header}", tip, "--", *wanted[first : first + PATHS_PER_CALL])
        for commit in f"\n{output}".split("\n/")[1:]:
            label, *files = commit.split("\ndiff ")
            for file in files:
                names, _, hunks = file.partition("\n@@")
                yield names.rpartition("\n+++ ")[2].rstrip("\t"), hunks, label.partition("\n")[0]


def _gained(hunks: str, essence: Callable[[str], str]) -> Iterable[str]:
    """A change that only moves a line, or leaves its essence as it was, does not add it."""
    lines = hunks.split("\n")[1:]
    added, removed = (Counter(essence(line[1:]) for line in lines if line[:1] == sign) for sign in "+-")
    return added - removed


class Passage(NamedTuple):
    path: str
    line: str
    words: str
    """The part of the line that makes the claim."""


class Blame:
    """Knows no line, as is right outside git and for the base of a comparison."""

    is_sampled = False
    """Whether the commits are only some of those at which a passage may have been written."""

    def commits(self, passages: Sequence[Passage]) -> list[tuple[str, ...]]:
        """For each passage, the commits whose code it describes. There are none for one that is not committed."""
        return [()] * len(passages)

    def candidates(self, notes: Collection[str]) -> dict[str, Collection[str]]:
        """For each note, all the commits that its lines with code spans can get. This is cheap, as a first sieve."""
        return dict(zip(notes, self.commits([Passage(path, "", "") for path in notes]), strict=True))

    def witness(self, answers: Mapping[str, object]) -> str | None:
        """Of a passage's commits, one that shows that it was true. In a merge, it must have been so in each parent."""
        return next(iter(answers), None) if all(answers.values()) else None

    def was_written_by(self, commit: str, passage: Passage) -> bool:
        """Whether a commit put the passage into a note that was there before. An empty commit is the coming one."""
        return False


class GitBlame(Blame):
    """In a comparison, what a base has counts as written there, so that only the change is held against it."""

    def __init__(self, tree: Tree, log: Log, bases: Sequence[Tree]) -> None:
        self._log = log
        self._bases = [base.commit for base in bases if base.commit]
        self._tip = log.tip_of(tree) or ""
        self._texts: dict[tuple[str, str], str | None] = {}

    def commits(self, passages: Sequence[Passage]) -> list[tuple[str, ...]]:
        found = {passage: tuple(base for base in self._bases if self._has(base, passage)) for passage in passages}
        if self._tip and self._tip not in self._bases:
            asked = {repr(passage): passage for passage in passages if not found[passage]}
            files = {key: passage.path for key, passage in asked.items()}
            written = self._log.remembered_of_files("written", self._tip, files, lambda keys: self._search(keys, asked))
            found |= {asked[key]: (commit,) for key, commit in written.items() if commit}
        return [found[passage] for passage in passages]

    def candidates(self, notes: Collection[str]) -> dict[str, Collection[str]]:
        def compute(missing: list[str]) -> dict[str, list[str]]:
            changes: dict[str, list[tuple[str, str]]] = {path: [] for path in missing}
            for path, hunks, family in _patches(self._log, self._tip, missing, "%H %P"):
                changes.get(path, []).append((hunks, family))
            return {path: sorted(set(self._authors(path, own))) for path, own in changes.items()}

        is_enough = not self._tip or self._tip in self._bases
        older = {} if is_enough else self._log.remembered_of_files("authors", self._tip, {n: n for n in notes}, compute)
        return {path: [*self._bases, *older.get(path, ())] for path in notes}

    def _authors(self, path: str, changes: list[tuple[str, str]]) -> Iterator[str]:
        """The commits that last added a line with a code span, and their parents. Most notes have only one."""
        seen: set[str] = set()
        for hunks, family in changes:
            lines = {line for line in _gained(hunks, essence) if "`" in line} - seen if changes[1:] else set()
            seen |= lines
            if not changes[1:] or any(line in (self._text(self._tip, path) or "") for line in lines):
                commit, *parents = family.split()
                yield from [commit, f"{commit}^"] if parents else [commit]

    def _search(self, keys: list[str], asked: dict[str, Passage]) -> dict[str, str]:
        added: dict[tuple[str, str], str] = {}
        for path, line, commit in added_lines(
            self._log, self._tip, sorted({asked[k].path for k in keys}), essence, "%H"
        ):
            added.setdefault((path, line), commit)

        def origin(passage: Passage) -> str:
            if not self._has(self._tip, passage):
                return ""
            commit = added.get((passage.path, essence(passage.line)), self._tip)
            # The commit that made a name stale may have edited another part of its line.
            return f"{commit}^" if self._has(f"{commit}^", passage) else commit

        return {key: origin(asked[key]) for key in keys}

    def was_written_by(self, commit: str, passage: Passage) -> bool:
        before = f"{commit}^" if commit else next(iter(self._bases), self._tip)
        if not before or self._text(before, passage.path) is None or self._has(before, passage):
            return False
        return not commit or self._has(commit, passage)

    def _has(self, commit: str, passage: Passage) -> bool:
        return essence(passage.words) in (self._text(commit, passage.path) or "")

    def _text(self, commit: str, path: str) -> str | None:
        if (commit, path) not in self._texts:
            try:
                content = self._log.git.read_blob(f"{commit}:{path}", MAX_FILE_BYTES) if "\n" not in path else b""
                self._texts[commit, path] = essence(os.fsdecode(content))
            except UnreadableError:
                self._texts[commit, path] = None
        return self._texts[commit, path]


class BlameByTime(Blame):
    """For notes that have no history. A line was written at some time before its file was last saved."""

    def __init__(self, notes: Tree, log: Log, tip: str, bases: Sequence[Tree]) -> None:
        self._notes, self._log, self._tip = notes, log, tip
        self._bases = tuple(base.commit for base in bases if base.commit)
        self.is_sampled = not self._bases

    def commits(self, passages: Sequence[Passage]) -> list[tuple[str, ...]]:
        by_path = {path: self._bases or self._before(path) for path in {passage.path for passage in passages}}
        return [by_path[passage.path] for passage in passages]

    def witness(self, answers: Mapping[str, object]) -> str | None:
        return next((commit for commit, answer in answers.items() if answer), None)

    @cached_property
    def _timeline(self) -> list[list[str]]:
        """The time and the ID of each commit of the main line, the oldest first."""
        return [
            row.split()
            for row in self._log.ask("log", "--first-parent", "--format=%ct %H", self._tip, "--").splitlines()
        ][::-1]

    def _before(self, path: str) -> tuple[str, ...]:
        """The last commits before a file was saved, and ever sparser older ones, which most notes then share."""
        location = os.path.join(self._notes.root, path)
        saved = os.lstat(location).st_mtime if os.path.lexists(location) else time.time()
        last = max((number for number, (second, _) in enumerate(self._timeline) if int(second) <= saved), default=-1)
        numbers = (last, last - 1, last - 2, *((last // step - 1) * step for step in (2, 4, 8, 16, 32, 64)))
        return tuple(dict.fromkeys(self._timeline[max(number, 0)][1] for number in numbers)) if last >= 0 else ()
