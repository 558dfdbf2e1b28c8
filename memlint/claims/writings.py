"""All that was ever written into the notes, and when."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property

from memlint.claims.sentences import Sentence
from memlint.parse.code.declarations import words_in
from memlint.tree import paths
from memlint.tree.git import SYMLINK_MODE
from memlint.tree.history import History
from memlint.tree.timeline import ALWAYS, Commit

MAX_NOTES_OF_A_RARE_WORD = 25
"""A commoner word is dated once, whatever its sentence. Otherwise time would grow with the square of the notes."""


class Writings:
    def __init__(self, history: History, notes: Sequence[str]) -> None:
        self._history, self.notes = history, notes
        self._common_horizons: dict[str, int] = {}
        self._led_elsewhere = cache(self._ever_led_elsewhere)
        self._all_notes = set(notes)
        self._ever_written = cache(lambda path: self._all_added(path).casefold())
        self._commits_by_note = cache(self._search_added_lines)

    def of(self, written: str, sentence: Sentence) -> Iterator[tuple[Commit, str]]:
        """Each commit that added a line with a claim to a note that ever had its sentence's words, with that note."""
        words = sorted(sentence, key=len, reverse=True)
        for path, commits in self._commits_by_note(_unwrapped(written)).items():
            if all(map(self._ever_written(path).__contains__, words)):
                yield from ((commit, path) for commit in commits)

    def _search_added_lines(self, wanted: str) -> dict[str, list[Commit]]:
        lines = ((path, self._history.added_lines(path)) for path in self._notes_with(wanted))
        found = ((path, [commit for commit, added in every if wanted in added]) for path, every in lines)
        return {path: commits for path, commits in found if commits}

    def is_common(self, written: str) -> bool:
        return written in self._common_horizons or len(self._notes_with(written)) > MAX_NOTES_OF_A_RARE_WORD

    def horizon_of_common(self, note: str, written: str) -> int:
        if written not in self._common_horizons:
            self._common_horizons[written] = self._before(list(self.of(written, ())))
        return ALWAYS if self._led_elsewhere(note) else self._common_horizons[written]

    def horizon_of(self, note: str, writings: Sequence[tuple[Commit, str]]) -> int:
        return ALWAYS if self._led_elsewhere(note) else self._before(writings)

    def _before(self, writings: Sequence[tuple[Commit, str]]) -> int:
        assert self._history.timeline
        if any(self._led_elsewhere(path) for _, path in writings):
            return ALWAYS
        return self._history.timeline.horizon([commit for commit, _ in writings])

    def _ever_led_elsewhere(self, note: str) -> bool:
        """Whether a file ever had the text of one that is no note, as a symlink can give it."""
        timeline = self._history.timeline
        assert timeline
        links = (change.commit for change in timeline.changes(note) if change.mode == SYMLINK_MODE)
        sources = {note, *(self._history.at(commit).look_up(note).path for commit in links)}
        return not (timeline.is_plain(paths.parent(note)) and sources <= self._all_notes)

    def _notes_with(self, written: str) -> Collection[str]:
        """The notes that ever had a claim's words, and maybe some more."""
        by_word = (self._notes_by_word.get(word, ()) for word in words_in(_unwrapped(written).encode()))
        return min(by_word, key=len, default=self.notes)

    def _all_added(self, path: str) -> str:
        return "\n".join(lines for _, lines in self._history.added_lines(path))

    @cached_property
    def _notes_by_word(self) -> dict[bytes, list[str]]:
        found: dict[bytes, list[str]] = {}
        for path in self.notes:
            for word in words_in(self._all_added(path).encode()):
                found.setdefault(word, []).append(path)
        return found


def _unwrapped(written: str) -> str:
    """A part of a claim that stands on one line, however the claim is wrapped."""
    return max(written.split(), key=len, default="")
