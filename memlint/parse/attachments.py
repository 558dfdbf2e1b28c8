"""What a block uses without holding it: link definitions, footnotes and the targets of HTML tags."""

from typing import NamedTuple

from memlint.parse.document import Document, Span, masked, view
from memlint.parse.markdown import Link, code_spans, prose, words
from memlint.patterns import regex

_DEFINITION = regex(
    r"""(?mx) ^\ {0,3} (?:
        \[(?P<footnote>\^[^\]\s]++)\]: [^\n]*+ (?: \n(?!\[\^|[\n\#]|[-*+]\ )[^\n]++ | \n++(?:\ \ |\t)[^\n]++ )*+
      | \[(?P<label>[^\[\]\n]++)\]: [ \t]*+ \n? [ \t]*+ (?:<[^>\n]*+>|\S++)
        (?: [ \t]*+ \n? [ \t]*+ ["'(][^\n]*["')] )? [ \t]*+ $
    )"""
)
_BRACKETED = regex(r"\[([^\[\]]{1,999}+)\](?!\()")
_TAG = regex(r"<[A-Za-z][^<>]{0,2000}+>")
_ATTRIBUTE = regex(r"""(?i)\s(?:href|src|poster|data)\s*+=\s*+(?:"([^"]++)"|'([^']++)'|([^\s"'>]++))""")


class Use(NamedTuple):
    start: int
    label: str


def _label(text: str) -> str:
    return " ".join(text.split()).casefold()


@view
def definitions(document: Document) -> dict[str, Span]:
    """Link definitions and footnotes, by label. Of two with one label the first counts."""
    found: dict[str, Span] = {}
    for match in _DEFINITION.finditer(prose(document)) if "]:" in document.text else ():
        found.setdefault(_label(match["footnote"] or match["label"]), Span(*match.span()))
    return found


@view
def definition_uses(document: Document) -> list[Use]:
    known = definitions(document)
    candidates = (
        Use(found.start(), _label(found[1])) for found in _BRACKETED.finditer(words(document) if known else "")
    )
    return [use for use in candidates if use.label in known and not 0 <= use.start - known[use.label].start <= 3]


@view
def html_links(document: Document) -> list[Link]:
    """No rule judges these, but they have to keep working when a file or a block moves."""
    if "<" not in document.text or not document.is_markdown:
        return []
    text = masked(prose(document), code_spans(document))
    attributes = (found for tag in _TAG.finditer(text) for found in _ATTRIBUTE.finditer(text, *tag.span()))
    targets = (found.span(found.lastindex or 0) for found in attributes)
    return [Link(start, end, "link", text[start:end], start, end) for start, end in targets]
