"""CLAUDE.md, AGENTS.md and their kin."""

from memlint.model.layout import Layout
from memlint.model.pages import Page
from memlint.parse.frontmatter import values
from memlint.parse.quoting import quote
from memlint.report.general import list_files_and_findings
from memlint.systems.instructions import rules
from memlint.systems.instructions.store import InstructionsStore, gather, import_roots, root_at

_CONDITIONS = ("paths", "globs", "applyTo")


def _when(store: InstructionsStore, page: Page) -> str:
    homes = sorted({home for _, home in store.scopes[page.path]})
    fields = values(page.document)
    if not homes or (fields.get("alwaysApply") is False and not fields.get("globs")):
        return "on demand"
    if any(fields.get(key) for key in _CONDITIONS) and not fields.get("alwaysApply"):
        return "with matching files"
    return f"working in {quote(homes[0] + '/')}" if homes[0] else "at start"


LAYOUT = Layout(
    InstructionsStore,
    lambda project: (),
    root_at,
    "Instruction files",
    (rules,),
    lambda store, audit: list_files_and_findings(store, audit, lambda page: _when(store, page)),
    takes_single_files=True,
    gather=gather,
    import_roots=import_roots,
)
