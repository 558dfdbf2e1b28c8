"""The summaries and links by which Cog finds its way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint.model.changes import HOUSEKEEPING, Fix, Insert, withheld
from memlint.model.conventions import once_if_not_adopted
from memlint.model.pages import Page
from memlint.model.references import split_target
from memlint.model.rule import NOTICE, Fault, Related, Scope, Step, advice, example, rule
from memlint.model.writing import insert_lines
from memlint.parse.anchors import loose_title
from memlint.parse.document import Span, masked
from memlint.parse.frontmatter import body_start, text_value
from memlint.parse.markdown import Paragraph, heading_above, links, paragraphs, struck, visible, words
from memlint.parse.outline import title, trail
from memlint.parse.quoting import printable, quote
from memlint.parse.secrets import redact
from memlint.parse.units import continues
from memlint.parse.vocabulary import is_common_word
from memlint.patterns import regex
from memlint.systems.cog.hot import hot_length
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ACTIONS, ENTITIES, HOT, OBSERVATIONS, SELF_OBSERVATIONS, CogStore
from memlint.systems.cog.syntax import Entity, actions, entities, l0_summary
from memlint.tree import paths

GENERATION_FIVE_L0_LENGTH = 100
MIN_SUMMARY_WORDS = 3
_PURPOSES = {
    HOT: "What matters now",
    ACTIONS: "Open and finished tasks",
    ENTITIES: "People, places and things",
    OBSERVATIONS: "Dated observations",
    SELF_OBSERVATIONS: "The assistant's dated notes on itself",
}
MIN_TASK_WORDS = 3
MAX_PHRASE_WORDS = 30
_WORD = regex(r"\w+")
_NEXT_NAME = regex(r"(?:\s{1,8}(?:(?:van|von|de|der|da|del|la|al|bin) )*+|-)(?!I\b)(\w)")
_PREVIOUS_NAME = regex(r"[^\W\d],? (\w)[\w-]*+ \Z")
_TOOL = regex(r"(?i)\b(?:tool|software|app|service|product|system|platform|vendor|library|framework)s?(?:\)|/|$| [&a])")
_OWNER_NAME = regex(r"(?im)^[-* ]*+(?:name|owner|user)[*_]*+:[*_ ]*+([^\n,(|—]++)")
_IS_OWNER = regex(r"(?i)\((?:owner|me|myself|self|user|you)\)")
_PEOPLE = "### North Apiary (supplier)\nstatus: active | last: 2026-06-01\n"


@rule("cog-l0-header", NOTICE, is_advice=True, fixes=(HOUSEKEEPING,), step=Step.ANNOTATE)
@advice("Start the file with `<!-- L0: one short line on what it holds -->`.")
@example(
    bad=cog_files(garden="# Garden\n"), good={"memory/home/garden.md": "<!-- L0: What grows where -->\n# Garden\n"}
)
def l0_header(store: CogStore, *, max_characters: int = 80) -> Iterator[Fault]:
    """A file has no L0 summary, or one that is too long.

    Cog reads the summary to decide whether to open the file. It may be a comment or an `l0:` key. The fix adds one from
    the file's description, from the purpose of one of Cog's own files, or from the sentence that opens the file, if
    that fits whole. Otherwise it adds none. A store in which nearly no file has one gets one notice.
    """
    limit = max(max_characters, GENERATION_FIVE_L0_LENGTH) if store.is_generation_five else max_characters
    lacking = []
    for page in store.current:
        summary = paths.composed(l0_summary(page.document))
        if len(summary) > limit:
            yield Fault(page.path, None, f"the L0 summary has {len(summary)} characters, over the limit of {limit}")
        elif not summary and page.document.text.strip():
            lacking.append(Fault(page.path, None, "the file has no L0 summary", fix=_add_summary(store, page, limit)))
    yield from once_if_not_adopted(store, lacking, len(store.current), "files have no L0 summary")


def _add_summary(store: CogStore, page: Page, limit: int) -> Fix:
    document = page.document
    if paths.basename(page.name) == HOT and document.line_count >= hot_length.options(store)["max_lines"]:
        return withheld(HOUSEKEEPING, page.path, "another line would make the file too long")
    cleaned = (
        printable(redact(re.sub(r"-{2,}|[<>*`]|\[\[|\]\]", "", text))).strip() for text in _summaries(store, page)
    )
    text = next((text for text in cleaned if 0 < len(text) <= limit), "")
    if not text or "L0:" in document.text:
        return withheld(HOUSEKEEPING, page.path, "nothing in the file sums it up in one line")
    line, start, heading = f"<!-- L0: {text} -->\n", body_start(document), title(document)
    if heading and not document.text[start : heading.start].strip():
        change = insert_lines(page, heading.end, line)
    else:
        change = insert_lines(page, start - 1, line) if start else Insert(page.path, 0, line)
    return Fix(HOUSEKEEPING, f"add the summary {quote(text)}", (change,))


def _summaries(store: CogStore, page: Page) -> Iterator[str]:
    """Best first. A sentence counts only if it opens the file, and no field or subsection comes before it."""
    document = page.document
    yield from (text_value(document, key) for key in ("description", "summary"))
    for paragraph in paragraphs(document)[:1] if paths.basename(page.name) != HOT else ():
        sentence = re.split(r"(?<=[.!?])\s|(?<=。)", visible(document, paragraph.span))[0]
        is_whole = sentence.endswith((".", "。")) and not re.search(r"[:：]|\]\(|^>", sentence)
        is_opening = paragraph.item < 0 and heading_above(document, paragraph.start) in (None, title(document))
        if is_opening and is_whole and (len(sentence.split()) >= MIN_SUMMARY_WORDS or not sentence.isascii()):
            yield sentence
    if purpose := _PURPOSES.get(paths.basename(page.name)):
        domain = store.domain_of(page)
        yield f"{purpose}, {f'for {domain.label or domain.id}' if '/' in page.name else 'across all domains'}"


class _Target(NamedTuple):
    noun: str
    phrase: str
    path: str
    heading: str
    scope: str
    """The file or folder in which the phrase needs no link, and into which any link will do."""


def _is_worth_a_link(page: Page, entity: Entity) -> bool:
    """Whether an entry tells who someone is. A tool is named in passing, and its entry adds nothing to the sentence."""
    labels = [entity.heading.text.removeprefix(entity.name), *trail(page.document, entity.heading.start)]
    if entity.is_exempt or len(entity.name) <= 2 or any(map(_TOOL.search, labels)):
        return False
    has_fields = any(map(entity.field, ("role", "relation", "relationship", "status", "last", "birthday")))
    return bool(labels[0] or has_fields or entity.detail_link or " " in entity.name)


def _owner_names(store: CogStore) -> set[str]:
    """What the root's hot memory calls the person whose memory this is."""
    hot = store.page(HOT)
    return {name.strip() for name in _OWNER_NAME.findall(words(hot.document))} if hot else set()


def _is_owner(entity: Entity, names: set[str]) -> bool:
    is_named = any(f"{name} ".startswith(f"{entity.name} ") or entity.name.startswith(f"{name} ") for name in names)
    return is_named or bool(_IS_OWNER.search(f"{entity.heading.text} {entity.field('role') or ''}"))


def _targets(store: CogStore) -> Iterator[_Target]:
    owners = _owner_names(store)
    for page in store.called(ENTITIES):
        worthy = (entity for entity in entities(page.document) if _is_worth_a_link(page, entity))
        named = (entity.name for entity in worthy if not _is_owner(entity, owners))
        yield from (_Target("entity", name, page.path, name, page.path) for name in named)
    for domain in store.domains:
        folder = store.path_of(domain.folder)
        pages = sorted(
            (paths.basename(page.name) != HOT, page.path) for page in store.current if paths.parent(page.path) == folder
        )
        if pages and " " in domain.label:
            yield _Target("domain", domain.label, pages[0][1], "", folder)
    for page in store.called(ACTIONS):
        texts = (action.text for action in actions(page.document) if len(action.text.split()) >= MIN_TASK_WORDS)
        yield from (_Target("task", text, page.path, "", page.path) for text in texts)


@rule("cog-unlinked-mention", NOTICE, is_advice=True, once_for=Scope.FILE, fixes=(HOUSEKEEPING,), step=Step.ANNOTATE)
@advice("Add a wiki-link at the end of the line.")
@example(
    bad=cog_files(entities=_PEOPLE, garden="- North Apiary lent us a ladder\n"),
    good={"memory/home/garden.md": "- North Apiary lent us a ladder [[home/entities#North Apiary]]\n"},
)
def unlinked_mention(store: CogStore) -> Iterator[Fault]:
    """A file names an entity, another domain or a task, and has no link to it.

    It takes the entity's full name where that is not a part of a longer one, a domain label of two or more words, or a
    task's whole text. The owner and tools need no link. A file gets one finding. The fix appends a link for each
    target, to the last line of the first sentence that names it.
    """
    by_words: dict[tuple[str, ...], list[_Target]] = {}
    for target in _targets(store):
        namesakes = by_words.setdefault(tuple(_WORD.findall(target.phrase.lower())), [])
        if not namesakes or namesakes[-1].path != target.path:
            namesakes.append(target)
    lengths: dict[str, set[int]] = {}
    for phrase in by_words:
        if 0 < len(phrase) <= MAX_PHRASE_WORDS:
            lengths.setdefault(phrase[0], set()).add(len(phrase))
    for page in store.current if lengths else ():
        yield from _unlinked(store, page, _phrases(page, by_words, lengths))


def _phrases(
    page: Page, by_words: dict[tuple[str, ...], list[_Target]], lengths: dict[str, set[int]]
) -> Iterator[tuple[Paragraph, Span, list[_Target]]]:
    """The longest known phrase that starts at each word."""
    document = page.document
    text = masked(words(document), [*(link.span for link in links(document)), *struck(document)])
    for paragraph in paragraphs(document):
        found = list(_WORD.finditer(text, *paragraph.span))
        lowered = [word[0].lower() for word in found]
        done = 0
        for first, word in enumerate(lowered):
            for length in sorted(lengths.get(word, ()), reverse=True) if first >= done else ():
                if first + length <= len(found) and (targets := by_words.get(tuple(lowered[first : first + length]))):
                    span = Span(found[first].start(), found[first + length - 1].end())
                    if targets[0].noun != "entity" or _is_that_name(text, span, targets[0].phrase):
                        done = first + length
                        yield paragraph, span, targets
                        break


def _is_that_name(text: str, span: Span, name: str) -> bool:
    """In lower case a name is an ordinary word, and beside another capitalised word it is a part of another name."""
    if _WORD.findall(text[span.start : span.end]) != _WORD.findall(name):
        return False
    after = _NEXT_NAME.match(text, span.end)
    before = _PREVIOUS_NAME.search(text[max(span.start - 60, 0) : span.start])
    if len(_WORD.findall(name)) > 1:
        return True
    return not (is_common_word(name) or (after and after[1].isupper()) or (before and before[1].isupper()))


def _unlinked(store: CogStore, page: Page, phrases: Iterator[tuple[Paragraph, Span, list[_Target]]]) -> Iterator[Fault]:
    document = page.document
    linked = {
        (scope, loose_title(split_target(link)[1].partition(" (")[0]))
        for link, place in store.references.links(page)
        for scope in (place.path, *paths.ancestors(place.path))
    }
    scopes = {scope for scope, _ in linked}
    settled: set[_Target] = set()

    def is_linked(target: _Target) -> bool:
        if paths.is_within(page.path, target.scope) or (not target.heading and target.scope in scopes):
            return True
        return (target.scope, "") in linked or (target.scope, loose_title(target.heading)) in linked

    for paragraph, span, targets in phrases:
        target = min(targets, key=lambda other: paths.parent(other.path) != paths.parent(page.path))
        if target not in settled and not any(map(is_linked, targets)):
            end = min(document.line_at(span.end).end, paragraph.end)
            while end < paragraph.end and continues(document, end + 1):
                end = min(document.line_at(end + 1).end, paragraph.end)
            end = span.end + len(document.text[span.end : end].rstrip(" \t\\"))
            link = store.link_to(target.path, target.heading)
            fix = Fix(HOUSEKEEPING, f"add {quote(link)}", (Insert(page.path, end, f" {link}"),))
            message = f"the {target.noun} {quote(target.phrase, 60)} is named without a link"
            yield Fault(page.path, span, message, target.phrase, fix, related=(Related(target.path, None, "its file"),))
            linked.add((target.scope, loose_title(target.heading)))
            scopes.update((target.path, *paths.ancestors(target.path)))
        settled.add(target)
