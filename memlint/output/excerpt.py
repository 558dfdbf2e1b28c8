"""The line of a finding, without its secrets."""

from typing import NamedTuple

from memlint.model.findings import Finding
from memlint.parse.document import Span
from memlint.parse.markdown import enclosing, starting_in
from memlint.parse.secrets import secrets

MARGIN = 500
"""So much is read on each side of what is shown, since a secret is known by its start."""


class Excerpt(NamedTuple):
    before: str
    marked: str
    after: str


def excerpt(finding: Finding, width: int) -> Excerpt | None:
    """About `width` characters around the finding's start. None for a finding about a whole file."""
    document, span = finding.document, finding.fault.span
    if document is None or span is None:
        return None
    line = document.line_at(span.start)
    start, end = max(line.start, span.start - width - MARGIN), min(line.end, span.start + width + MARGIN)
    letters = list(document.text[start:end].replace("\t", " "))
    found = (enclosing(secrets(document), start), *starting_in(secrets(document), Span(start, end)))
    for secret in filter(None, found):
        for offset in range(max(secret.start, start), min(secret.end, end)):
            letters[offset - start] = "*"
    text, first, last = "".join(letters), span.start - start, span.end - start
    before, marked, after = map(finding.redacted, (text[:first], text[first:last], text[last:]))
    if before + marked + after != (whole := finding.redacted(text)):  # The mark would cut a secret in two.
        first = min(len(before), len(whole))
        before, marked, after = whole[:first], "", whole[first:]
    lead = "" if len(before) < width * 2 // 3 else "…"
    before = before[-(width // 3) :] if lead else before
    room = width - len(before)
    tail = "…" if len(marked + after) > room or end < line.end else ""
    return Excerpt(lead + before, marked[:room], after[: max(room - len(marked), 0)] + tail)
