"""`memlint report`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes
from memlint.errors import MemlintError
from memlint.layouts.claude import ClaudeStore
from memlint.layouts.store import Store
from memlint.output.machine import store_object, to_json
from memlint.parse.quoting import quote, quote_all
from memlint.report import report_on


def run(arguments: Namespace) -> int:
    with open_session(arguments) as session:
        stores = session.stores()
        if arguments.agent:
            stores = _of_agent(stores, arguments.agent)
        findings = session.findings()
        selections = {run.project: run.selection for run in session.runs}
        reports = [
            report_on(store, findings, selections[store.project], with_global=arguments.with_global) for store in stores
        ]
        if arguments.format == "json":
            objects = [store_object(store) | report.figures for store, report in zip(stores, reports, strict=True)]
            print(to_json(stores=objects), end="")
        else:
            print("\n".join(report.markdown for report in reports), end="")
        tell_notes(session)
    if not stores:
        tell(NO_MEMORY)
    return 0


def _of_agent(stores: list[Store], name: str) -> list[Store]:
    """A plugin's agent has the plugin's name before its own."""
    agents = [store for store in stores if isinstance(store, ClaudeStore)]
    named: list[Store] = [store for store in agents if store.name == name]
    named = named or [store for store in agents if store.name.endswith(f"-{name}")]
    if not named:
        known = quote_all(sorted({store.name for store in agents}), 100) or "none"
        raise MemlintError(f"no store for the agent {quote(name)}; the known agents are: {known}")
    return named
