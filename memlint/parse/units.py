"""Which lines belong together, so that a fix takes all of them or none."""

import re
from collections import Counter

from memlint.parse.document import Document, Span, fact, view
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import (
    code_blocks,
    code_spans,
    comments,
    enclosing,
    headings,
    items,
    links,
    paragraphs,
    prose,
    starting_in,
    struck,
    tables,
    words,
)
from memlint.parse.outline import heading_chain, outer_items, outer_lists
from memlint.patterns import regex

WRAPPED_FROM_BYTES = 60
"""A line this long that ends in mid-air was probably broken by an editor."""
LIST_MARKER = regex(r"[ \t]*+(?:[-*+]|\d{1,9}[.)])[ \t]++")
_FIELD = regex(r"[*_]{0,2}(?:[A-Z][\w ]{0,24}|status|last)[*_]{0,2}:[*_]{0,2} |(?:→|->) ?\[\[")
_DANGLING = regex(
    r"(?i)(?:[,;:(&+/–—，、：-]|\b(?:a|an|the|and|or|but|nor|not|no|except|unless|if|when|while|because|than|that|which"
    r"|who|to|of|in|on|at|by|for|from|with|without|as|is|are|was|were|has|have|his|her|their|its))$"
)
_FINISHED = regex(r"(?:[.!?)。！？]|~~|\]\])[*_\"']*+$")
_CONTAINER_TAG = regex(r"(?i)<(/?)(details|summary|div|section|table|ul|ol|blockquote|figure|center)(?=[\s>])")
_ANNOTATION = regex(r"<!--\s*+(?:memlint: *+ignore(?!-file)|observed:|[\w-]*promotion:)")
_FROM_A_NOTE = regex(r"From \[\d{4}-\d\d-\d\d")
_TURN = regex(r"(?im)^[*_]{0,2}(?:(user|human)|assistant)[*_]{0,2}:[*_]{0,2}(?= |$)")


def continues(document: Document, start: int) -> bool:
    """Whether the line that starts here goes on with the sentence above it. In doubt it does.

    Notes often give one fact to a line without list markers, which Markdown reads as one paragraph.
    """
    paragraph = enclosing(paragraphs(document), start)
    if paragraph is None or paragraph.start >= start:
        return False
    inline = (code_spans(document), comments(document), links(document), struck(document))
    line, above = document[document.line_at(start)], document[document.line_at(start - 1)].rstrip()
    if any(enclosing(spans, start - 1) for spans in inline) or line[:1] in " \t" or above.count("**") % 2:
        return True
    if _FIELD.match(line):
        return False
    first_letter = line.lstrip("*_~\"'[")[:1]
    is_wrapped = len(above.encode()) >= WRAPPED_FROM_BYTES and not _FINISHED.search(above)
    return paragraph.item >= 0 or not first_letter.isupper() or is_wrapped or bool(_DANGLING.search(above))


def statements(document: Document, lines: list[Span]) -> list[Span]:
    """The lines in groups, each with those that continue it or are indented under it."""
    found: list[Span] = []
    for line in lines:
        if found and (document.text[line.start] in " \t" or continues(document, line.start)):
            found[-1] = Span(found[-1].start, line.end)
        else:
            found.append(line)
    return found


@fact
def conversation_start(document: Document) -> int | None:
    """Where a saved conversation begins. A reply may have headings of its own, so it runs to the end of the file."""
    turns = list(_TURN.finditer(prose(document))) if "ssistant" in document.text else []
    has_both_sides = len({turn[1] is None for turn in turns}) == 2
    # `User:` and `Assistant:`, once each, are as likely the fields of a profile.
    return turns[0].start() if has_both_sides and (len(turns) > 2 or turns[0][0].islower()) else None


def is_quoted(document: Document, offset: int) -> bool:
    """Whether the words at an offset are someone's of another day: a turn, a quotation, or a merged daily note."""
    conversation, line = conversation_start(document), document[document.line_at(offset)].lstrip()
    return (
        (conversation is not None and offset >= conversation)
        or line.startswith(">")
        or bool(_TURN.match(line) and line.lstrip("*_")[0].islower())
        or any(_FROM_A_NOTE.match(heading.text) for heading in heading_chain(document, offset))
    )


def obstacle(document: Document, span: Span) -> str:
    """Why the lines of a span cannot be taken out of their file by themselves, or the empty string if they can."""
    lines = document.whole_lines(span)
    if lines.start < body_start(document):
        return "it is part of the frontmatter"
    if (conversation := conversation_start(document)) is not None and lines.end > conversation:
        return "it is part of a saved conversation"
    for boundary in lines:
        if cause := _torn_at(document, boundary):
            return cause
    return _leaves_its_list(document, lines) or _leaves_its_context(document, lines)


def _torn_at(document: Document, boundary: int) -> str:
    if not 0 < boundary < len(document.text):
        return ""
    if is_opaque(document, boundary - 1) and is_opaque(document, boundary):
        return "it is part of a code block or a comment"
    if continues(document, boundary):
        return "it is part of a longer passage"
    neighbours = (document[document.line_at(offset)].lstrip() for offset in (boundary - 1, boundary))
    if all(line.startswith(">") for line in neighbours):
        return "it is part of a quotation"
    table = enclosing(_table_heads(document), boundary)
    return "it heads a table" if table and table.start < boundary else ""


@view
def _table_heads(document: Document) -> list[Span]:
    """Up to and including the start of the first row, which must not lose its head."""
    return [
        Span(table.span.start, table.rows[0].span.start if table.rows else table.span.end) for table in tables(document)
    ]


def _leaves_its_list(document: Document, lines: Span) -> str:
    for boundary in lines:
        item, listing = enclosing(outer_items(document), boundary), enclosing(outer_lists(document), boundary)
        if item and item.start < boundary:
            # Markdown reads an unindented `status: …` line as the end of the item above it, and nobody else does.
            is_field = _FIELD.match(document.text, boundary) and not starting_in(
                items(document), Span(boundary, item.end)
            )
            if not is_field:
                return "it is part of a larger item" if boundary == lines.start else "it has more lines below it"
        elif listing and listing.is_numbered and listing.start < boundary:
            return "it would leave a hole in a numbered list"
    last = enclosing(outer_items(document), lines.end - 2)
    if last and any(
        _looks_separate(document, line) for line in document.lines(Span(max(last.start, lines.start), lines.end))[1:]
    ):
        return "" if starting_in(headings(document), lines) else "the line below it may not be meant as a part of it"
    return ""


def _looks_separate(document: Document, line: Span) -> bool:
    """An unindented line right below an item belongs to it in Markdown, whatever its author meant."""
    above = document[document.line_at(line.start - 1)].rstrip()
    return document[line].lstrip("*_")[:1].isupper() and not document[line][0].isspace() and not _DANGLING.search(above)


def _leaves_its_context(document: Document, lines: Span) -> str:
    text = words(document)[lines.start : lines.end]
    tags = Counter((closing, name.lower()) for closing, name in _CONTAINER_TAG.findall(text))
    if any(tags["", name] != tags["/", name] for _, name in list(tags)):
        return "it opens or closes an HTML element that holds more"
    following = re.compile(r"\s*+([^\n]*+)").match(document.text, lines.end)
    is_prose = not enclosing(outer_items(document), lines.end - 2)
    if is_prose and text.rstrip("*_ \n").endswith((":", "：")) and following and following[1][:1] not in "#":
        return "it introduces what follows it"
    if lines.start and _ANNOTATION.match(document.text, document.line_at(lines.start - 1).start):
        return "the comment above it belongs to it"
    return ""


def is_opaque(document: Document, offset: int) -> bool:
    """Whether a code block or a comment holds this offset."""
    return bool(enclosing(code_blocks(document), offset) or enclosing(comments(document), offset))


def ends_in_open_block(document: Document) -> bool:
    """Whether a fence or a comment that never closes would swallow text added at the end."""
    if not is_opaque(document, len(document.text.rstrip()) - 1):
        return False
    probe = Document(f"{document.text}\n\n# End\n".encode())
    return not headings(probe) or headings(probe)[-1].start < len(document.text)
