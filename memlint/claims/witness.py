"""The search for a claim's witness: a commit that had its sentence, and in which it held."""

from collections.abc import Iterator
from functools import cached_property

from memlint.claims.kind import UNDECIDED, Break, Claim, Kind, Reading
from memlint.claims.sentences import occurrences, sentence_at
from memlint.tree.base import Snapshot
from memlint.tree.timeline import Commit, ancestry, newest_first


def find_break(kind: Kind, claim: Claim, now: Reading) -> Break | None:
    """What broke a claim that fails, or that holds only through a namesake. None if it never held any better.

    The nearest meaning is tried first, so that the claim is about the thing that its author meant.
    """
    search = _Search(kind, claim)
    distances = range(now.distance if now.holds else kind.farthest + 1)
    unwitnessed = None
    for distance in distances:
        if broke := next(search.breaks(distance), None):
            if now.holds and _are_alike(search.when_written, now):  # What came and went since was a stray.
                return None
            if search.has_witness(broke, distance):
                return broke._replace(is_witnessed=True)
            unwitnessed = unwitnessed or broke
    return unwitnessed


def reading_when_written(kind: Kind, claim: Claim) -> Reading:
    """What the commit that first had a claim's sentence held for it."""
    return _Search(kind, claim).when_written


def _are_alike(then: Reading, now: Reading) -> bool:
    return bool(then.holds) and then.distance == now.distance and set(then.files) <= set(now.files)


class _Search:
    def __init__(self, kind: Kind, claim: Claim) -> None:
        self._kind, self._claim, self._history = kind, claim, kind.history
        self._readings: dict[Commit, Reading] = {}
        self._passage = kind.archive.passage(claim.page, claim.span)

    def breaks(self, distance: int) -> Iterator[Break]:
        """The newest first. Without history, the comparison itself may show one."""
        kind, history = self._kind, self._history
        uncommitted = history.parents or ([] if history.timeline else history.bases)
        readings = [kind.read(self._claim, tree) for tree in uncommitted]
        if readings and all(reading.holds_within(distance) for reading in readings):
            yield Break(None, uncommitted[0], kind.tree, readings[0])
        for commit in self._turning_points:
            before = commit.parents[0]
            if not self._read(commit).holds_within(distance) and self._read(before).holds_within(distance):
                yield Break(commit, history.at(before), history.at(commit), self._read(before))

    @cached_property
    def _turning_points(self) -> list[Commit]:
        """A kind that is silent without a witness has no use for a break that is older than the claim."""
        kind = self._kind
        commits = newest_first(commit for commit in kind.turning_points(self._claim) if commit.parents)
        if kind.speaks_without_witness or not kind.has_sentences:
            return commits
        return [commit for commit in commits if commit.arrival > self._passage.horizon]

    def _read(self, commit: Commit) -> Reading:
        if commit not in self._readings:
            self._readings[commit] = self._kind.read(self._claim, self._history.at(commit))
        return self._readings[commit]

    @cached_property
    def when_written(self) -> Reading:
        if not (self._kind.has_sentences and self._kind.archive.is_tracked(self._claim.page.path)):
            return UNDECIDED
        oldest_first = sorted(self._passage.writings, key=lambda writing: writing[0].order)
        commits = (commit for commit, path in oldest_first if self._has_sentence(self._history.at(commit), path))
        return next(map(self._read, commits), UNDECIDED)

    def has_witness(self, broke: Break, distance: int) -> bool:
        kind, own = self._kind, self._claim.page.path
        if not (kind.has_sentences and kind.archive.is_tracked(own)) or self._has_sentence(broke.before, own):
            return True
        writings = self._passage.writings
        notes = dict.fromkeys((own, *(path for _, path in writings)))
        if any(self._has_sentence(older.before, path) for older in self.breaks(distance) for path in notes):
            return True
        return any(
            (_was_rebased_past(commit, broke) or self._held_before(commit, broke, distance))
            and self._has_sentence(self._history.at(commit), path)
            for commit, path in writings
        )

    def _held_before(self, writing: Commit, broke: Break, distance: int) -> bool:
        """A claim that held after a break was mended since, and only a merge can have broken it again."""
        if not self._read(writing).holds_within(distance):
            return False
        commit = broke.commit
        return commit is None or commit.generation > writing.generation or commit not in ancestry([writing])

    def _has_sentence(self, tree: Snapshot, note: str) -> bool:
        text = (tree.content(note) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        passage = self._passage
        spans = occurrences(text, passage.written)
        return any(sentence_at(text, span, is_code=passage.is_code) == passage.sentence for span in spans)


def _was_rebased_past(writing: Commit, broke: Break) -> bool:
    """Whether a commit was written before the break and now stands after it. A rebase keeps the author's date."""
    commit = broke.commit
    return commit is not None and commit.leads_to(writing) and writing.authored < commit.authored
