"""Sections of a HOT file and of another live file that are about the same thing, and say something different."""

from itertools import combinations
from typing import NamedTuple

from memlint.model.pages import Page
from memlint.parse.anchors import loose_title
from memlint.parse.markdown import Heading, headings, section, tables
from memlint.parse.quoting import quote
from memlint.parse.secrets import redact, secret_values
from memlint.patterns import regex
from memlint.systems.openclaw.store import OpenClawStore
from memlint.systems.openclaw.topics import is_topic

MAX_VERSIONS, MAX_LINES, MAX_LINE_LENGTH = 6, 60, 1000
MIN_LIKENESS = 0.6
WORDS_BEFORE, SHOWN_LENGTH = 4, 70
_WORD = regex(r"[\u3040-\u30ff\u3400-\u9fff]|\w++")


class _Line(NamedTuple):
    number: int
    text: str
    words: tuple[str, ...]


class _Version(NamedTuple):
    page: Page
    heading: Heading

    def lines(self) -> list[_Line]:
        document = self.page.document
        headers = {document.line_at(table.header.span.start).start for table in tables(document)}
        lines = document.lines(section(document, self.heading))
        spans = [span for span in lines if document[span].strip() and span.start not in headers]
        found = []
        for span in spans[:MAX_LINES]:
            text = (
                redact(document[span][:MAX_LINE_LENGTH], secret_values(document)).replace("**", "").strip("-*+> \t\n")
            )
            found.append(_Line(document.position(span.start)[0], text, tuple(_WORD.findall(text.casefold()))))
        return [line for line in found if line.words and not line.text.startswith(("#", "```"))]

    def tell(self, line: _Line, other: str = "") -> str:
        """The place and the text of a line, from shortly before where it parts from another."""
        words = line.text.split()
        same = next((n for n, pair in enumerate(zip(words, other.split(), strict=False)) if len(set(pair)) > 1), None)
        start = max((min(len(words), len(other.split())) if same is None else same) - WORDS_BEFORE, 0)
        text = ("… " if start else "") + " ".join(words[start:])
        return f"{quote(f'{self.page.name}:{line.number}')} has {quote(text, SHOWN_LENGTH)}"


def shared_topics(store: OpenClawStore) -> list[str]:
    """A line for each topic. Only a reader can tell whether the two texts disagree."""
    by_topic: dict[str, dict[str, _Version]] = {}
    for page in store.live:
        for heading in headings(page.document):
            if is_topic(heading.text) and not store.is_generated_at(page, heading.start):
                by_topic.setdefault(loose_title(heading.text), {}).setdefault(page.path, _Version(page, heading))
    told: dict[str, str] = {}
    for versions in by_topic.values():
        hot_first = sorted(versions.values(), key=lambda version: "/" in version.page.name)[:MAX_VERSIONS]
        pairs = (pair for pair in combinations(hot_first, 2) if "/" not in pair[0].page.name)
        if difference := next(filter(None, (_difference(*pair) for pair in pairs)), ""):
            page, heading = hot_first[0]
            told[difference] = quote(redact(heading.text, secret_values(page.document)))  # The innermost heading stays.
    return [f"{topic}: {difference}" for difference, topic in told.items()]


def _difference(one: _Version, other: _Version) -> str:
    """Empty if the sections agree, or have nothing in common but their heading."""
    ours, theirs = one.lines(), other.lines()
    shared = {line.words for line in ours} & {line.words for line in theirs}
    here, there = ([line for line in lines if line.words not in shared] for lines in (ours, theirs))
    pairs = [(our, their) for our in here for their in there]
    if pairs:
        our, their = max(pairs, key=lambda pair: _likeness(*pair))
        is_one_fact = len(ours) == len(theirs) == 1 and not ("/" in other.page.name or _names_a_file(our, their))
        if is_one_fact or _likeness(our, their) >= MIN_LIKENESS:
            return f"{one.tell(our, their.text)}, but {other.tell(their, our.text)}"
    if (here or there) and 2 * len(shared) >= max(min(len(ours), len(theirs)), 1):
        return f"only {one.tell(here[0]) if here else other.tell(there[0])}"
    return ""


def _names_a_file(*lines: _Line) -> bool:
    """A line that only points to the other section cannot disagree with it."""
    return any(".md" in line.text for line in lines)


def _likeness(one: _Line, other: _Line) -> float:
    ours, theirs = set(one.words), set(other.words)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
