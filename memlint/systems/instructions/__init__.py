"""CLAUDE.md, AGENTS.md and their kin."""

from memlint.model.layout import Layout
from memlint.model.loading.terms import When
from memlint.model.pages import Page
from memlint.report.general import list_files_and_findings
from memlint.systems.instructions import remarks, rules
from memlint.systems.instructions.store import InstructionsStore, gather, root_at


def _when(store: InstructionsStore, page: Page) -> str:
    first = min(store.project.loading.of(page.path), key=lambda load: list(When).index(load.when), default=None)
    if first is None or first.when is When.DEMAND:
        return "on demand"
    while first.via:
        first = first.via
    return "at start" if first.when is When.START else f"never: {first.why}" if first.when is When.NEVER else first.why


LAYOUT = Layout(
    InstructionsStore,
    lambda project: (),
    root_at,
    "Instruction files",
    (rules, remarks),
    lambda store, audit: list_files_and_findings(store, audit, lambda page: _when(store, page)),
    takes_single_files=True,
    gather=gather,
)
