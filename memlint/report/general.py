"""The report of a system that has none of its own: what is loaded, what that costs, and the findings."""

from collections.abc import Callable

from memlint.model.pages import Page
from memlint.model.store import Store
from memlint.parse.quoting import count
from memlint.report.audit import Audit, Report
from memlint.report.markdown import blocks, section, table


def list_files_and_findings(
    store: Store, audit: Audit, when: Callable[[Page], str] = lambda page: "on demand"
) -> Report:
    pages = list(store.pages.values())
    rows = [(audit.name(page.path), when(page), f"{page.document.tokens:,}") for page in pages]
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
