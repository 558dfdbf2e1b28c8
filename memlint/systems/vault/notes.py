"""Notes of a vault that are forgotten or cut off."""

import re
from collections.abc import Iterator

from memlint.model.pages import Page
from memlint.model.rule import HISTORY, NOTICE, WARNING, Fault, advice, example, rule
from memlint.parse.dates import DATE_PLACEHOLDER, UNCERTAIN_DATE, parse_date
from memlint.parse.document import Span
from memlint.parse.frontmatter import fields, text_value, written_key
from memlint.parse.markdown import prose
from memlint.parse.quoting import count, quote
from memlint.patterns import regex
from memlint.systems.vault.samples import vault_context
from memlint.systems.vault.store import CONTEXT, INBOX, VaultStore
from memlint.tree import paths

_TEARDOWN_LINE = regex(r"(?im)^[-*> ]*+[*_]*+teardown(?: date)?[*_]*+:[*_ ]*+([^\n]++)")
_NOT_NOTES = (CONTEXT, "NEXT.md", "README.md", "INDEX.md", "_index.md")
_DRAFT = "---\nstatus: {}\nupdated: 2026-03-01\n---\nSee [[Glazes]].\n"
_EXPERIMENT = "---\ntype: experiment-context\nteardown: {}\n---\n"


def _first_value(page: Page, *keys: str) -> tuple[Span, str] | None:
    for key in keys:
        if (text := text_value(page.document, key)) and DATE_PLACEHOLDER not in text:
            found = fields(page.document)
            assert found
            return found.root.at([written_key(page.document, key)]).span, text
    return None


def _is_hub(page: Page) -> bool:
    return bool(re.match(r"MOC(?![^\W_])", paths.basename(page.name)))


@rule("vault-stale-draft", NOTICE, reads=HISTORY)
@advice("Finish the note and mark it `active`, or mark it `archived`.")
@example(
    bad={**vault_context(), "Knowledge/Ash.md": _DRAFT.format("draft")},
    good={"Knowledge/Ash.md": _DRAFT.format("active")},
)
def stale_draft(store: VaultStore, *, max_age_days: int = 30) -> Iterator[Fault]:
    """A note has been a draft for a long time.

    Its age counts from `updated`, or else from `created`, or else from the file's last change.
    """
    drafts = [page for page in store.current if text_value(page.document, "status").lower() == "draft"]
    undated = [page.path for page in drafts if not _first_value(page, "updated", "created")]
    changed = store.project.ages.files(store.root, undated) if store.project.ages else {}
    for page in drafts:
        span, text = _first_value(page, "updated", "created", "status") or (None, "")
        day = changed.get(page.path, store.project.today) if page.path in undated else parse_date(text)
        if day is None:
            yield Fault(page.path, span, f"the draft's date {quote(text)} names no certain day; write it as YYYY-MM-DD")
        elif (age := store.project.days_since(day)) > max_age_days:
            yield Fault(page.path, span, f"the draft has not changed for {age} days, over the limit of {max_age_days}")


@rule("vault-unlinked-note", NOTICE, is_advice=True, drawn_as="orphan")
@advice("Link the note from its project or a hub, or remove it.")
@example(
    bad={**vault_context(), "Knowledge/Ash.md": "Sieve it twice.\n"}, good={"Knowledge/MOC — Glazes.md": "- [[Ash]]\n"}
)
def unlinked_note(store: VaultStore) -> Iterator[Fault]:
    """A note has no link in or out.

    A row of a `_context.md` table that names it counts as a link. `_context.md`, `NEXT.md`,
    `README.md`, indexes, `_meta/`, the inbox and hubs are not judged.
    """
    for page in store.current:
        is_exempt = (
            paths.basename(page.name) in _NOT_NOTES or page.name.startswith(("_meta/", f"{INBOX}/")) or _is_hub(page)
        )
        if not (is_exempt or store.links_out(page) or page.path in store.linked_to):
            yield Fault(page.path, None, f"{quote(paths.stem(page.name))} has no link in or out")


@rule("vault-orphan-hub", NOTICE, is_advice=True, drawn_as="orphan")
@advice("Link to the hub from the `Related` section of the notes that it gathers.")
@example(
    bad={**vault_context(), "Knowledge/MOC — Glazes.md": "Ash and tin.\n"},
    good={"Knowledge/Ash.md": "Part of [[MOC — Glazes]].\n"},
)
def orphan_hub(store: VaultStore) -> Iterator[Fault]:
    """No note links to a hub.

    A hub is a note whose name starts with the word `MOC`.
    """
    for page in store.current:
        if _is_hub(page) and page.path not in store.linked_to:
            yield Fault(page.path, None, f"no note links to the hub {quote(paths.stem(page.name))}")


@rule("vault-expired-experiment", WARNING)
@advice("Record the result and mark the experiment `archived`, or give it a new date.")
@example(
    bad={**vault_context(), "Projects/kiln/Experiments/ash/_context.md": _EXPERIMENT.format("2026-05-01")},
    good={"Projects/kiln/Experiments/ash/_context.md": _EXPERIMENT.format("2026-09-01")},
)
def expired_experiment(store: VaultStore) -> Iterator[Fault]:
    """An experiment is past its teardown date.

    The date is the `teardown`, `teardown_date` or `teardown-date` of an `experiment-context`, or a `Teardown:` line in
    it. An experiment whose status is archived or superseded is over already. A date that cannot be read is a notice.
    """
    for page in store.live:
        document = page.document
        kind, status = (text_value(document, key).lower() for key in ("type", "status"))
        if kind != "experiment-context" or status in ("archived", "superseded"):
            continue
        line = _TEARDOWN_LINE.search(prose(document))
        span, text = _first_value(page, "teardown", "teardown_date", "teardown-date") or (
            (Span(*line.span(1)), line[1]) if line else (None, "")
        )
        if day := parse_date(text):
            if (age := store.project.days_since(day)) > 0:
                yield Fault(page.path, span, f"the experiment was due for teardown on {day}, {count(age, 'day')} ago")
        elif re.search(rf"\d{{4}}|{UNCERTAIN_DATE}", text):
            message = f"the teardown date {quote(text)} names no certain day; write it as YYYY-MM-DD"
            yield Fault(page.path, span, message, severity=NOTICE)
