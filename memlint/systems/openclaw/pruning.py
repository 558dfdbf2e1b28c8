"""Moving text into an OpenClaw workspace's archive."""

import re

from memlint.model.changes import HOUSEKEEPING, Fix, Relocate, Spot, withheld
from memlint.model.pages import Page
from memlint.model.store import Store
from memlint.model.writing import escaped_line, origin, slug
from memlint.parse.document import Span, masked
from memlint.parse.expiry import Expiry, expiries
from memlint.parse.markdown import enclosing, items, paragraphs, starting_in, words
from memlint.parse.over import lapsed_clause, why_open
from memlint.parse.quoting import quote
from memlint.parse.units import obstacle
from memlint.rules.agreement.expiry import retire
from memlint.systems.openclaw.store import OpenClawStore
from memlint.systems.openclaw.workspace import ARCHIVE
from memlint.tree import paths


def archive_spot(store: Store, page: Page, span: Span) -> Spot:
    name = slug(page.name.removeprefix("memory/").removesuffix(".md"))
    path = paths.join(store.root, f"{ARCHIVE}/pruned-{name}.md")
    return Spot(
        path, f"From {origin(page, span)}, on {store.project.today}", f"# Pruned from {escaped_line(page.name)}\n"
    )


def entry_at(page: Page, offset: int) -> Span | None:
    """The list item or the paragraph that holds an offset."""
    paragraph = enclosing(paragraphs(page.document), offset)
    return paragraph and (paragraph.span if paragraph.item < 0 else items(page.document)[paragraph.item].span)


def prune(store: Store, page: Page, entry: Span, why: str) -> Fix:
    if cause := obstacle(page.document, entry):
        return withheld(HOUSEKEEPING, page.path, cause)
    spot = archive_spot(store, page, entry)
    reason = f"archive the {why} entry {quote(page.document[entry], 60)}"
    return Fix(HOUSEKEEPING, reason, (Relocate(page.path, entry, spot),), spot.path)


@retire.register
def _prune_expired(store: OpenClawStore, page: Page, expiry: Expiry) -> Fix:
    """OpenClaw housekeeping moves the item to the archive, unless it says more than what has expired."""
    document, entry = page.document, entry_at(page, expiry.start)
    if entry is None:
        return withheld(HOUSEKEEPING, page.path, "it is neither a list item nor a paragraph")
    today, own = store.project.today, lapsed_clause(document, expiry)
    rest = masked(
        words(document)[entry.start : entry.end], [(own[0] - entry.start, own[1] - entry.start)] if own else []
    )
    if (
        own is None
        or len(starting_in(expiries(document), entry)) > 1
        or re.search(r"[^\W\d]{2}", rest.replace("expires", ""))
    ):
        return withheld(HOUSEKEEPING, page.path, "the entry may say more than what has expired")
    cause = why_open(document, entry, today, today)
    return withheld(HOUSEKEEPING, page.path, cause) if cause else prune(store, page, entry, "expired")
