"""`memlint report`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes
from memlint.engine.reports import report_on
from memlint.output.machine import store_record, to_json
from memlint.systems import SYSTEMS


def run(arguments: Namespace) -> int:
    with open_session(arguments) as session:
        stores = session.stores()
        for system in SYSTEMS.values():
            if system.option and (value := session.request.options.get(system.option.name)):
                stores = system.layout.pick(stores, value)
        findings = session.findings()
        selections = {checker.project: checker.selection for checker in session.checkers}
        reports = [report_on(store, findings, selections[store.project]) for store in stores]
        if arguments.format == "json":
            objects = [
                vars(store_record(store)) | report.figures for store, report in zip(stores, reports, strict=True)
            ]
            print(to_json(stores=objects), end="")
        else:
            print("\n".join(report.markdown for report in reports), end="")
        tell_notes(session)
    if not stores:
        tell(NO_MEMORY)
    return 0
