"""Which files of a tree are of which kind."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memlint.model.listing import Listing
from memlint.model.loading.terms import Kind
from memlint.tree import paths


class Match(NamedTuple):
    kind: Kind
    name: str
    home: str | None
    proper_name: str = ""
    """What a misnamed file would have to be called."""


@cache
def _compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    body = re.escape(pattern).replace(r"\*\*/", "(?:.*/)?").replace(r"\*", "[^/]*")
    return re.compile(rf"(?:^|/)({body})\Z", flags)


def find_kinds(listing: Listing, kinds: Iterable[Kind]) -> Iterator[Match]:
    """For each file the kind that explains most of its path, in the order of the kinds."""
    best: dict[str, tuple[tuple[bool, bool, int], int, Match]] = {}
    above = re.search(r"/(\.[^/]+/(?:[^/]+/)?)\Z", listing.context)  # The root may itself be a tool's folder.
    for number, kind in enumerate(kinds):
        start, end = kind.pattern.lower().partition("*")[0], kind.pattern.lower().rpartition("*")[2]
        is_outside = above is not None and "/" in start and above[1].startswith(start.partition("/")[0] + "/")
        for name in listing.names_with("" if is_outside else start if kind.misnamed or end == ".md" else end):
            match = _match(listing, kind, name, above[1] if above and is_outside else "")
            rank = (not match.proper_name, match.home is None, -len(match.home or "")) if match else None
            if match and rank and (name not in best or rank > best[name][0]):
                best[name] = rank, number, match
    return (
        match for *_, match in sorted(best.values(), key=lambda entry: (entry[2].home or "", entry[1], entry[2].name))
    )


def _match(listing: Listing, kind: Kind, name: str, above: str) -> Match | None:
    if name not in listing.files and not kind.refuses_links:
        return None
    text, proper = above + name, ""
    found = _compiled(kind.pattern).search(text)
    if found is None and (found := _compiled(kind.pattern, re.IGNORECASE).search(text)):
        last = paths.basename(kind.pattern)
        # `docs/agents.md` is about agents, and not for them.
        if "*" in last or not (kind.beside or "/" in kind.pattern or "/" not in text):
            return None
        proper = last if last != paths.basename(name) else kind.pattern
    elif found is None and kind.misnamed and (found := _compiled(kind.misnamed).search(text)):
        proper = kind.pattern.replace("**/", "").replace("*", paths.stem(name))
    if found is None:
        return None
    home = None if found.start(1) < len(above) else text[len(above) : max(found.start(), len(above))]
    if not listing.may_start(home or "") or (kind.beside and not listing.has(home or "", kind.beside)):
        return None
    return Match(kind, name, home, proper)
