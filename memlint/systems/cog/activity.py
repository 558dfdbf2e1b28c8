"""What a Cog store has lately been about."""

from collections import Counter
from datetime import date

from memlint.model.pages import Role
from memlint.parse.markdown import visible
from memlint.patterns import regex
from memlint.systems.cog.store import ACTIONS, CogStore
from memlint.systems.cog.syntax import PRUNED_TAG, actions, observations

MIN_WORD_LENGTH = 4
MAX_CANDIDATES = 200
_FILLERS = """
    about after again also been before being could does done from have into just more most much need needs only other
    over should some still than that their them then there these they this those today very were what when which while
    will with would your
"""
_FILLER_WORDS = frozenset(_FILLERS.split())
_WORD = regex(r"[\u3040-\u9fff]{2}|[^\W\d_\u3040-\u9fff]++")


def _key_words(text: str) -> set[str]:
    found = (word for word in _WORD.findall(text) if len(word) >= MIN_WORD_LENGTH or not word.islower())
    return {
        word.casefold().removesuffix("s") for word in found if len(word) > 1 and word.casefold() not in _FILLER_WORDS
    } - {"the", "an"}


class Activity:
    """The observations and action items that are dated from a given day on. What pruning wrote is no activity."""

    def __init__(self, store: CogStore, since: date) -> None:
        texts = [
            visible(page.document, found.span)
            for page in store.current
            if page.role is Role.JOURNAL
            for found in observations(page.document)
            if found.day and found.day >= since and found.tags[:1] != [PRUNED_TAG]
        ]
        texts += [
            action.text
            for page in store.called(ACTIONS)
            for action in actions(page.document)
            if any(day and day >= since for day in map(action.day, action.dates))
        ]
        self._holders: dict[str, list[int]] = {}
        for number, text in enumerate(texts):
            for word in _key_words(text):
                self._holders.setdefault(word, []).append(number)

    def refers_to(self, text: str) -> bool:
        """Whether one entry has half of the text's key words, or three of them. A doubt counts as a reference."""
        wanted = _key_words(text)
        shared = Counter(number for word in wanted for number in self._holders.get(word, ())[:MAX_CANDIDATES])
        most = max(shared.values(), default=0)
        return most >= min(len(wanted), 2) > 0 and (most >= 3 or 2 * most >= len(wanted))
