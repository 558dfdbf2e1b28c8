"""An index of what each commit changed. It is cached, and a new commit only extends it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from memlint.cache import Cache

UNSAVED_STEPS = 20
"""Asking git about this many again is quicker than writing the whole index."""

Rows = Iterable[tuple[str, str]]
"""Pairs of key and value."""
Reader = Callable[[list[str]], Iterable[tuple[str, Rows]]]
"""Gives each of some steps with its rows, and leaves out those that cannot be read."""


class StepIndex:
    """Rows by key.

    A step is two tree IDs, `before after`. Its diff is the same in every clone, however history is grafted, rebased or
    deepened, so a cached row is never wrong.
    """

    def __init__(self, cache: Cache, key: str) -> None:
        self._cache, self._key = cache, key
        saved = cache.get(key) or {"steps": [], "rows": {}}
        self._steps: list[str] = saved["steps"]
        self._saved_steps = len(self._steps)
        self.packed: dict[str, str] = saved["rows"]
        """For each key, its rows as one string, which takes a tenth of the memory of a list."""

    def cover(self, steps: Iterable[str], read: Reader) -> bool:
        """Add the steps that are not indexed yet. False if they could not all be read.

        They are given the oldest first and read the other way round, in which git has packed them.
        """
        known = set(self._steps)
        wanted = [step for step in reversed(dict.fromkeys(steps)) if short(step) not in known]
        new_rows: dict[str, bytearray] = defaultdict(bytearray)
        for step, rows in read(wanted) if wanted else ():
            number = len(self._steps)
            self._steps.append(short(step))
            for key, value in rows:
                new_rows[key] += f"{number} {value}\0".encode(errors="surrogateescape")
        for key, new in new_rows.items():
            self.packed[key] = self.packed.get(key, "") + new.decode(errors="surrogateescape")
        if len(self._steps) - self._saved_steps > min(UNSAVED_STEPS, self._saved_steps):
            self._cache.put(self._key, {"steps": self._steps, "rows": self.packed})
        return len(self._steps) - len(known) == len(wanted)

    def rows(self, key: str) -> Iterator[tuple[str, str]]:
        """The short step and the value of each row."""
        for row in self.packed.get(key, "").split("\0")[:-1]:
            number, _, value = row.partition(" ")
            yield self._steps[int(number)], value


def short(step: str) -> str:
    return step[:12] + step[-12:]
