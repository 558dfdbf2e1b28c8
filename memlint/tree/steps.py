"""An index of what each commit changed. It is cached, and a new commit only extends it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from memlint.cache import Cache
from memlint.tree.git import Git, GitError

STEPS_PER_CALL = 1000
UNSAVED_STEPS = 20
"""Asking git about this many again is quicker than writing the whole index."""


class StepIndex:
    """Rows by key, read from diffs.

    A step is two tree IDs, `before after`. Its diff is the same in every clone, however history is grafted, rebased or
    deepened, so a cached row is never wrong.
    """

    def __init__(
        self, git: Git, cache: Cache, key: str, options: Sequence[str], rows: Callable[[str], Iterable[tuple[str, str]]]
    ) -> None:
        """`options` are those of `git diff-tree`, and `rows` turns one diff into pairs of key and value.

        It may raise `GitError`, and then nothing is kept of its steps.
        """
        self._git, self._cache, self._key, self._options, self._read = git, cache, key, options, rows
        saved = cache.get(key) or {"steps": [], "rows": {}}
        self._steps: list[str] = saved["steps"]
        self._numbers = {step: number for number, step in enumerate(self._steps)}
        self.packed: dict[str, str] = saved["rows"]
        """For each key, its rows as one string, which takes a tenth of the memory of a list."""

    def cover(self, steps: Iterable[str]) -> bool:
        """Add the steps that are not indexed yet. False if git could not read them all."""
        wanted = [step for step in dict.fromkeys(steps) if short(step) not in self._numbers]
        known = len(self._steps)
        for first in range(0, len(wanted), STEPS_PER_CALL):
            try:
                self._add(wanted[first : first + STEPS_PER_CALL])
            except GitError:
                if self._git.is_partial:
                    break
        added = len(self._steps) - known
        if added > min(UNSAVED_STEPS, known):
            self._cache.put(self._key, {"steps": self._steps, "rows": self.packed})
        return added == len(wanted)

    def _add(self, steps: list[str]) -> None:
        output = self._git.feed("\n".join(steps) + "\n", "diff-tree", "--stdin", "-r", "--no-renames", *self._options)
        found = [(step, list(self._read(diff))) for step, diff in _split(output, steps)]
        rows: dict[str, list[str]] = {}
        for step, own in found:
            number = self._numbers[short(step)] = len(self._steps)
            self._steps.append(short(step))
            for key, value in own:
                rows.setdefault(key, []).append(f"{number} {value}\0")
        for key, new in rows.items():
            self.packed[key] = self.packed.get(key, "") + "".join(new)

    def rows(self, key: str) -> list[tuple[str, str]]:
        """The short step and the value of each row."""
        pairs = (row.partition(" ") for row in self.packed.get(key, "").split("\0")[:-1])
        return [(self._steps[int(number)], value) for number, _, value in pairs]


def _split(output: str, steps: list[str]) -> Iterator[tuple[str, str]]:
    """Git repeats each step on a line before its diff. A line of a patch has a sign before it, and so is no step."""
    end = len(output)
    for step in reversed(steps):
        start = output.rfind(f"{step}\n", 0, end)
        while start > 0 and output[start - 1] not in "\n\0":
            start = output.rfind(f"{step}\n", 0, start)
        yield step, output[start + len(step) + 1 : end]
        end = start


def short(step: str) -> str:
    return step[:12] + step[-12:]
