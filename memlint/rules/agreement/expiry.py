"""Facts that carry their own last day."""

from collections.abc import Iterator
from functools import singledispatch

from memlint.model.changes import HOUSEKEEPING, SAFE, Fix
from memlint.model.pages import Page
from memlint.model.rule import NOTICE, WARNING, Fault, Step, advice, example, normalised, rule
from memlint.model.store import Store
from memlint.parse.document import Document
from memlint.parse.expiry import Expiry, expiries
from memlint.parse.quoting import count, quote
from memlint.parse.secrets import redact, secret_values


@singledispatch
def holds_entries_in_code(store: Store, page: Page, offset: int) -> bool:
    """Whether a code span here is an entry rather than a sample."""
    return False


@singledispatch
def retire(store: Store, page: Page, expiry: Expiry) -> Fix | None:
    return None


@rule("expired-entry", WARNING, fixes=(SAFE, HOUSEKEEPING), step=Step.PRUNE, hooks=(retire,))
@advice("Give the entry a new date if it still holds. Otherwise strike it through or remove it.")
@example(
    bad={"CLAUDE.md": "- Use the side door (until 2026-05)\n"},
    good={"CLAUDE.md": "- ~~Use the side door (until 2026-05)~~\n"},
)
def expired_entry(store: Store) -> Iterator[Fault]:
    """An entry is past the last day that it gave itself.

    The forms are `expires: DATE`, `(until YYYY-MM)` and `<!-- until:DATE grace:N -->`. Struck text is not judged. A
    date that is impossible, has two digits for its year, or leaves day and month in doubt, is a notice.
    """
    for page in store.live:
        for expiry in expiries(page.document):
            if expiry.is_struck or (expiry.is_code and not holds_entries_in_code(store, page, expiry.start)):
                continue
            marker = page.document[expiry.span]
            if expiry.last_day is None:
                message = f"{quote(marker)} names no certain day; write the date as YYYY-MM-DD"
                yield Fault(page.path, expiry.span, message, normalised(marker), severity=NOTICE)
            elif (days := store.project.days_since(expiry.last_day)) > 0:
                entry = quote(text, 60) if (text := _entry_text(page.document, expiry)) else "the entry"
                message = f"{entry} expired on {expiry.last_day}, {count(days, 'day')} ago"
                yield Fault(page.path, expiry.span, message, normalised(marker), retire(store, page, expiry))


def _entry_text(document: Document, expiry: Expiry) -> str:
    """What stands before the marker in its line or cell, or else after it."""
    line = document.line_at(expiry.start)
    before = document.text[max(line.start, expiry.start - 2000) : expiry.start].rpartition(" | ")[2]
    text = before.strip(" `*|(—–-,;:") or document.text[expiry.end : min(line.end, expiry.end + 200)].strip(
        " `*|)—–-,;:"
    )
    return redact(text, secret_values(document))
