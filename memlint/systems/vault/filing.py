"""The frontmatter that a note gets when it is filed. A field that the note and its history do not give is left out."""

import re
from collections.abc import Iterator

from memlint.model.changes import Insert
from memlint.model.pages import Page
from memlint.model.writing import slug, yaml_string
from memlint.parse.data.yaml_data import plain_value
from memlint.parse.dates import parse_date
from memlint.parse.document import Document
from memlint.parse.frontmatter import frontmatter, text_value, values, written_key
from memlint.parse.markdown import enclosing, headings, items, paragraphs, visible, words
from memlint.parse.secrets import secrets
from memlint.patterns import regex
from memlint.systems.vault.store import VaultStore
from memlint.tree import paths

MAX_SUMMARY_LENGTH = 300
_TAG = regex(r"(?<!\S)#([^\W\d_][\w-]*+(?:/[\w-]++)++)")
_TELLING_WORDS = {
    "en": frozenset({"the", "and", "with", "that", "this", "from", "which", "should", "have", "are"}),
    "ru": frozenset({"что", "это", "как", "или", "если", "чтобы", "только", "нужно", "был", "очень"}),
}
"""The two languages that the vault's conventions allow, by words that the languages close to them lack."""


def complete_frontmatter(store: VaultStore, page: Page, kind: str, project: str) -> Iterator[Insert]:
    document, ages, today = page.document, store.project.ages, store.project.today
    changed = ages.files(paths.parent(page.path), [page.path])[page.path] if ages else today
    stated = parse_date(text_value(document, "date")) or parse_date(paths.stem(page.name))
    tags, summary = ", ".join(dict.fromkeys(_TAG.findall(words(document)))), _summary(document)
    name = slug(project) or project
    wanted = {
        "title": yaml_string(opening_heading(document) or paths.stem(page.path)),
        "type": kind,
        "project": name if name[0].isalpha() and plain_value(name) == name else yaml_string(name),
        "tags": tags and f"[{tags}]",
        "created": min(filter(None, (stated, ages.created(page.path) if ages else None, changed))),
        "updated": changed,
        "status": "draft",
        "confidence": "low",
        "language": _language(document),
        "summary": summary and yaml_string(summary),
    }
    lacking = (key for key in wanted if wanted[key] and written_key(document, key) not in values(document))
    lines = "".join(f"{key}: {wanted[key]}\n" for key in lacking)
    if (block := frontmatter(document)) is None:
        yield Insert(page.path, 0, f"---\n{lines}---\n")
    elif lines:
        yield Insert(page.path, block.inner.end, lines)


def opening_heading(document: Document) -> str:
    """The heading that stands above all of a note's text. Empty if it could repeat a secret."""
    if not headings(document) or secrets(document):
        return ""
    first, *others = headings(document)
    is_on_top = all(first.start < paragraph.start for paragraph in paragraphs(document)[:1])
    is_a_section = any(other.level <= first.level for other in others)
    return visible(document, first.span).strip("#=- ") if is_on_top and not is_a_section else ""


def _summary(document: Document) -> str:
    """The opening paragraph, if it is short and whole sentences. A part of one could say something else."""
    for paragraph in paragraphs(document)[:1] if not secrets(document) else ():
        text = visible(document, paragraph.span)
        is_plain = not enclosing(items(document), paragraph.start) and not re.search(
            r"[\[<]|~~", document[paragraph.span]
        )
        if is_plain and len(text) <= MAX_SUMMARY_LENGTH and text.endswith((".", "!", "?", "。")):
            return text
    return ""


def _language(document: Document) -> str:
    used = set(re.findall(r"\w+", words(document).lower()))
    fitting = [language for language, telling in _TELLING_WORDS.items() if len(used & telling) >= 2]
    return fitting[0] if len(fitting) == 1 else ""
