"""What has to change, or come along, when text moves to another file."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from memlint.errors import DeclinedError
from memlint.model.changes import Change, DropCopy, Relocate, Rewrite, Spot
from memlint.model.pages import Page, Role
from memlint.model.references import split_target
from memlint.model.spelling import name_span, respell_link, spell_target
from memlint.model.store import Store
from memlint.parse.attachments import definition_uses, definitions, html_links
from memlint.parse.document import Document, Span, apply_edits
from memlint.parse.markdown import Link, enclosing, starting_in
from memlint.parse.plain_paths import mentions
from memlint.parse.quoting import quote
from memlint.parse.units import is_quoted
from memlint.tree import paths
from memlint.tree.base import Place, Presence


def placed_links(store: Store, page: Page, within: Span) -> Iterator[tuple[Link, Place]]:
    """The links of a span, those of HTML tags included, with where they lead."""
    resolved = store.references.links(page)
    first, last = (bisect_left(resolved, offset, key=lambda pair: pair[0].start) for offset in within)
    yield from resolved[first:last]
    yield from (
        (link, store.references.resolve_link(page, link)) for link in starting_in(html_links(page.document), within)
    )


def is_a_record(page: Page, offset: int) -> bool:
    """Whether prose tells what was so or was said at the time. A path in it stays as written, though links follow."""
    return page.role is not Role.LIVE or is_quoted(page.document, offset)


def retargets(store: Store, page: Page, within: Span, folder: str, *, leaves_file: bool) -> Iterator[Rewrite]:
    """New spellings for the relative references of text that moves to `folder`. A dead one keeps its meaning too."""
    home = paths.parent(page.path)
    for link, place in placed_links(store, page, within):
        name, fragment = split_target(link)
        if not name:
            if leaves_file and fragment:
                own = (
                    store.references.wikilink_name(page.path, "")
                    if link.kind == "wiki"
                    else spell_target(page.path, folder)
                )
                yield Rewrite(page.path, name_span(page, link), own)
        elif folder != home and (link.kind != "wiki" or name.startswith(("./", "../"))):
            written = paths.join(home, name)
            if re.match(r"[/~]|[\w+.-]++:", name):
                continue
            if paths.leaves_root(written):
                yield Rewrite(page.path, name_span(page, link), _from_above(page, link, home, folder))
            elif place.presence is not Presence.UNKNOWN or store.tree.locate(written).presence is Presence.UNKNOWN:
                target = place.path if place.is_found else written
                yield Rewrite(page.path, name_span(page, link), respell_link(store, page, link, target, folder))
    for mention in starting_in(mentions(page.document), within) if folder != home else ():
        place = store.tree.look_up(paths.join(home, mention.path))
        if (
            mention.path.startswith("../")
            and place.is_found
            and not is_a_record(page, mention.start)
            and not enclosing(html_links(page.document), mention.start)
        ):
            slash = "/" if mention.path.endswith("/") else ""
            yield Rewrite(page.path, mention.span, paths.relative(place.path, folder) + slash)


def _from_above(page: Page, link: Link, home: str, folder: str) -> str:
    """A target outside the root is reached by way of the root."""
    return "../" * (folder.count("/") + 1 if folder else 0) + paths.join(home, page.document[name_span(page, link)])


def carried_text(document: Document, change: Relocate) -> str:
    lines = document.whole_lines(change.span)
    edits = ((rewrite.span, rewrite.text) for rewrite in change.retargets)
    return apply_edits(document[lines], edits, lines.start).removesuffix("\n") + "\n"


def with_what_they_use(store: Store, changes: Sequence[Change]) -> list[Change]:
    """The changes, with each relocation's links respelled and with the definitions and footnotes that it needs."""
    result = [_retargeted(store, change) if isinstance(change, Relocate) else change for change in changes]
    by_source: dict[str, list[Relocate]] = {}
    for change in result:
        if isinstance(change, Relocate) and change.to.path != change.path:
            by_source.setdefault(change.path, []).append(change)
    brought: dict[tuple[str, str], str] = {}
    for path, leaving in by_source.items():
        result += _definitions_for(store, store.pages[path], leaving, brought)
    return result


def _retargeted(store: Store, change: Relocate) -> Relocate:
    page = store.pages[change.path]
    lines, folder = page.document.whole_lines(change.span), paths.parent(change.to.path)
    return change._replace(
        retargets=tuple(retargets(store, page, lines, folder, leaves_file=change.to.path != page.path))
    )


def _definitions_for(
    store: Store, page: Page, leaving: list[Relocate], brought: dict[tuple[str, str], str]
) -> Iterator[Change]:
    """A definition that other text still uses is copied. `brought` has those on their way, by file and label."""
    document = page.document
    known, uses = definitions(document), definition_uses(document)
    gone = sorted(document.whole_lines(change.span) for change in leaving) if known else []
    needed: dict[str, dict[str, Spot]] = {}
    waiting = [(document.whole_lines(change.span), change.to) for change in leaving] if known else []
    for span, spot in waiting:  # The list grows, since a footnote may use another definition.
        for use in starting_in(uses, span):
            if not enclosing(gone, known[use.label].start) and spot.path not in needed.setdefault(use.label, {}):
                needed[use.label][spot.path] = spot._replace(table_head="")
                waiting.append((known[use.label], spot))
    still_used = {use.label for use in uses if not enclosing(gone, use.start)}
    for label, spots in needed.items():
        lines = document.whole_lines(known[label])
        if len(spots) > 1:
            raise DeclinedError(f"the definition of {quote(label)} is needed in more than one file")
        stays = document[lines] if label in still_used else ""
        change = _retargeted(store, Relocate(page.path, lines, next(iter(spots.values())), leaves=stays))
        text, there = carried_text(document, change).strip(), store.project.document(change.to.path)
        present = there[definitions(there)[label]].strip() if there and label in definitions(there) else None
        present = present or brought.get((change.to.path, label))
        brought[change.to.path, label] = text
        if present is None:
            yield change
        elif present != text:
            raise DeclinedError(f"{quote(label)} has another definition in {quote(change.to.path)}")
        elif not (stays or change.retargets):
            yield DropCopy(page.path, lines, change.to.path)
