"""The report for `instructions` and `notes`: what is loaded, what that costs, and the findings."""

from memlint.layouts.instructions import InstructionsStore
from memlint.layouts.store import Page, Store
from memlint.parse.frontmatter import values
from memlint.parse.quoting import count, quote
from memlint.report.parts import Audit, Report, blocks, section, table

_CONDITIONS = ("paths", "globs", "applyTo")


def report(store: Store, audit: Audit) -> Report:
    pages = list(store.pages.values())
    rows = [(audit.name(page.path), _when(store, page), f"{page.document.tokens:,}") for page in pages]
    markdown = blocks(
        f"# {store.layout.title()}: {audit.folder}",
        audit.opening(),
        "## What is loaded",
        f"{count(len(store.members), 'file')}, about {count(store.tokens, 'token')} in all.",
        table(("File", "When", "Tokens"), rows),
        section("Findings", audit.lines(audit.take("*")), audit.all_clear("None.", "*")),
        section("Changes", audit.take_changes("*")),
    )
    return Report(markdown, {"file_tokens": {store.project.shown(page.path): page.document.tokens for page in pages}})


def _when(store: Store, page: Page) -> str:
    homes = sorted({home for _, home in store.scopes[page.path]}) if isinstance(store, InstructionsStore) else []
    fields = values(page.document)
    if not homes or (fields.get("alwaysApply") is False and not fields.get("globs")):
        return "on demand"
    if any(fields.get(key) for key in _CONDITIONS) and not fields.get("alwaysApply"):
        return "with matching files"
    return f"working in {quote(homes[0] + '/')}" if homes[0] else "at start"
