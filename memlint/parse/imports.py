"""`@imports`: those that an author may have meant, and those that each syntax yields."""

import re
from collections.abc import Iterator

from memlint.parse.document import MASK, Document, Span, masked, records, view
from memlint.parse.markdown import Link, enclosing, items, links, paragraphs, prose, words
from memlint.parse.plain_paths import CLOSING_PUNCTUATION, MAX_PATH_LENGTH
from memlint.patterns import regex

MAX_SPACES = 6
_CANDIDATE = regex(
    r"@(?<![^\s*(\[\x80-\U0010ffff]@)((?:[^\s\\\0。，、；：）」]|\\ )+?)(?=\]\(|[\s\0。，、；：）」]|\\(?! )|\Z)"
)
_NEXT_WORD = regex(r" ([^\s\0]++)")
_IN_A_TEXT_RUN = regex(r"(?<![^\s\0])@(?=[A-Za-z0-9._/~-])((?:[^\s\\\0]|\\ )++)")
_TAG = regex(r"</?[A-Za-z][\w-]*+(?:\s[^<>\n]{0,200}+)?/?>")
_UNDERSCORED = regex(r"(?<!\w)(__?)(?=@)\S+?(\1)(?!\w)")
_AFTER_WHITE_SPACE = regex(r"(?<!\S)@([A-Za-z./]\S*+)")
_IN_BACKTICKS = regex(r"(?s)(?<!`)(`{1,8}+).*?\1")
_OPENS_HTML = regex(
    r"(?im)</?[a-z][\w-]*+(?:\s[^<>\n]*+)?/?>[ \t]*+$|</?(?:div|details|summary|p|table|section|ul|ol|center|h\d)[\s>]"
)


def _link(found: re.Match[str], written: str) -> Link:
    end = found.start(1) + len(written)
    return Link(found.start(), end, "import", written.replace("\\ ", " "), found.start(1), end)


@records(Link, is_rare=True)
def import_candidates(document: Document) -> Iterator[Link]:
    """Each `@name` as a reader sees it. Whether it is an import depends on the file that holds it and on the tree."""
    for found in _CANDIDATE.finditer(words(document)) if "@" in document.text else ():
        written = found[1].rstrip(CLOSING_PUNCTUATION)
        if 0 < len(written) <= MAX_PATH_LENGTH:
            yield _link(found, written)


def with_spaces(document: Document, link: Link) -> Iterator[Link]:
    """The import, and then its readings as the start of a name with spaces in it."""
    yield link
    end = link.end
    for _ in range(MAX_SPACES):
        if (word := _NEXT_WORD.match(words(document), end)) is None:
            return
        end = word.start(1) + len(word[1].rstrip(CLOSING_PUNCTUATION))
        yield link._replace(end=end, target=link.target + document.text[link.end : end], target_end=end)


def is_in_html(document: Document, offset: int) -> bool:
    """Whether a tag starts the paragraph, which a strict Markdown parser then takes for a block of HTML."""
    paragraph = enclosing(paragraphs(document), offset)
    return paragraph is not None and bool(_OPENS_HTML.match(document.text, paragraph.start))


@view
def imports_in_text_runs(document: Document) -> list[Link]:
    """An `@` after white space or at the start of a run of Markdown text, up to white space or the run's end."""
    text = words(document)
    brackets = (
        span
        for link in links(document)
        if link.kind == "link" and (close := text.rfind("](", link.start, link.target_start)) >= 0
        for span in ((link.start, link.start + 1), (close, link.end))
    )
    marks = (found.span(group) for found in _UNDERSCORED.finditer(text) for group in (1, 2))
    runs = masked(text, [*brackets, *marks, *(tag.span() for tag in _TAG.finditer(text))]).replace("*", MASK)
    found = [match for match in _IN_A_TEXT_RUN.finditer(runs) if not is_in_html(document, match.start())]
    for span in _tight_items(document):  # Their raw text is read as well, code spans and all.
        found += _IN_A_TEXT_RUN.finditer(prose(document), *span)
    every = (_link(match, match[1].partition("#")[0]) for match in found)
    return sorted({link for link in every if 0 < len(link.target) <= MAX_PATH_LENGTH})


@view
def imports_without_punctuation(document: Document) -> list[Link]:
    """As `imports_in_text_runs`, but the marks that end a clause or close a bracket are no part of the path."""
    trimmed = []
    for link in imports_in_text_runs(document):
        if target := link.target.rstrip(".,:;!?)]}"):
            end = link.end - len(link.target) + len(target)
            trimmed.append(link._replace(end=end, target=target, target_end=end))
    return trimmed


def _tight_items(document: Document) -> Iterator[Span]:
    last: dict[int, int] = {}
    loose = set()
    for item in items(document):
        if document.text.count("\n", last.get(item.list_number, item.start), item.start) > 1:
            loose.add(item.list_number)
        last[item.list_number] = item.end
    return (
        item.text_span for item in items(document) if item.list_number not in loose and "`" in document[item.text_span]
    )


@view
def imports_after_white_space(document: Document) -> list[Link]:
    """An `@` after white space, up to white space, anywhere but between backticks."""
    code = [found.span() for found in _IN_BACKTICKS.finditer(document.text)]
    found = (match for match in _AFTER_WHITE_SPACE.finditer(document.text) if not enclosing(code, match.start()))
    return [_link(match, match[1]) for match in found if len(match[1]) <= MAX_PATH_LENGTH]
