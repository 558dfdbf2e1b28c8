"""The fragments that lead somewhere in a Markdown document."""

import re
import unicodedata
from collections import Counter

from memlint.parse.document import Document, rare_fact, view
from memlint.parse.markdown import headings, prose
from memlint.patterns import regex

_HTML_ANCHOR = regex(r"""\s(?:id|name)=["']?([^\s"'<>]++)|\{:? ?#([\w.-]++) ?\}""")
_BLOCK_ID = regex(r"(?<!\S)\^[\w-]++(?=[ \t]*+$)", re.MULTILINE)
_NOT_ALPHANUMERIC = regex(r"[\W_]+")
_VARIATION_SELECTOR = "\ufe0f"


def github_slug(text: str) -> str:
    letters = unicodedata.normalize("NFC", text).lower().replace(_VARIATION_SELECTOR, "")
    kept = (letter for letter in letters if letter in " -_" or unicodedata.category(letter)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def loose_title(text: str) -> str:
    """Obsidian matches a heading whatever its case and punctuation."""
    return _NOT_ALPHANUMERIC.sub(" ", unicodedata.normalize("NFC", text).casefold()).strip()


@rare_fact
def heading_texts(document: Document) -> list[str]:
    from memlint.parse.inline import rendered_text

    return [rendered_text(heading.text) for heading in headings(document)]


@view
def fragments(document: Document) -> frozenset[str]:
    """Heading slugs, HTML anchors and Obsidian block IDs, in lower case."""
    found = {"", "top"}
    seen: Counter[str] = Counter()
    for slug in map(github_slug, heading_texts(document)):
        found.add(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    found |= {(match[1] or match[2]).lower() for match in _HTML_ANCHOR.finditer(prose(document))}
    return frozenset(found | {block_id.lower() for block_id in _BLOCK_ID.findall(prose(document))})


@view
def titles(document: Document) -> frozenset[str]:
    """Each heading as a wiki-link may name it: whole, or without a closing `(remark)`."""
    texts = [*heading_texts(document), *(heading.text for heading in headings(document))]
    return frozenset(loose_title(form) for text in texts for form in (text, text.partition(" (")[0]))


def has_fragment(document: Document, fragment: str) -> bool:
    name = unicodedata.normalize("NFC", fragment).lower().replace(_VARIATION_SELECTOR, "")
    return name.removeprefix("user-content-") in fragments(document)


def respelled_fragment(document: Document, fragment: str) -> str:
    """The fragment that differs from a given one only in its punctuation, if there is one."""
    return _by_words(document).get(loose_title(fragment), "")


@view
def _by_words(document: Document) -> dict[str, str]:
    return {loose_title(fragment): fragment for fragment in sorted(fragments(document))}


def has_title(document: Document, fragment: str) -> bool:
    return loose_title(fragment.rpartition("#")[2]) in titles(document) or has_fragment(document, fragment)
