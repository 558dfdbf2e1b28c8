"""`<!-- memlint: ignore[...] -->` comments."""

from collections.abc import Iterator
from typing import NamedTuple

from memlint.parse.document import Document, Span, masked, view
from memlint.parse.markdown import comments
from memlint.patterns import regex

_DIRECTIVE = regex(r"<!--\s*+memlint:\s*+ignore(-file)?\s*+(?:\[([^\]]*+)\])?")
_NOT_BLANK = regex(r"[^\s\0]")


class Suppression(NamedTuple):
    comment: Span
    rule_list: Span
    rules: tuple[str, ...]
    lines: frozenset[int]


@view
def suppressions(document: Document) -> list[Suppression]:
    return list(_read(document)) if "memlint:" in document.text else []


def _read(document: Document) -> Iterator[Suppression]:
    directives = [(span, found) for span in comments(document) if (found := _DIRECTIVE.match(document.text, *span))]
    rest = masked(document.text, [span for span, _ in directives])
    next_text = -1
    for comment, found in directives:
        lines = {document.position(offset)[0] for offset in comment}
        if found[1]:
            lines = {0}
        elif not _NOT_BLANK.search(rest, *document.whole_lines(comment)):
            if next_text < comment.end:
                following = _NOT_BLANK.search(rest, comment.end)
                next_text = following.start() if following else len(rest)
            lines.add(document.position(next_text)[0])
        rules = tuple((found[2] or "").replace(",", " ").split())
        yield Suppression(comment, Span(*found.span(2)) if rules else comment, rules, frozenset(lines))


@view
def _by_rule_and_line(document: Document) -> dict[tuple[str, int], list[Suppression]]:
    """Line 0 stands for the whole file."""
    index: dict[tuple[str, int], list[Suppression]] = {}
    for suppression in suppressions(document):
        for rule in suppression.rules:
            for line in suppression.lines:
                index.setdefault((rule, line), []).append(suppression)
    return index


def covering(document: Document, rule: str, offset: int | None) -> list[Suppression]:
    """The comments that silence a rule at an offset, or for a finding about the whole file."""
    index = _by_rule_and_line(document)
    if not index:
        return []
    return index.get((rule, 0), [])[:1] + index.get((rule, document.position(offset or 0)[0]), [])[:1]
