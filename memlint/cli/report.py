"""`memlint report`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell, tell_notes, write_output
from memlint.engine.mended import mended_since
from memlint.engine.reports import masked, survey
from memlint.engine.session import Session
from memlint.output.machine import to_json
from memlint.output.page import as_page
from memlint.output.report_json import overview_fields
from memlint.report.overview import Overview, Since, as_markdown
from memlint.systems import SYSTEMS


def run(arguments: Namespace) -> int:
    with open_session(arguments, since=None) as session:
        stores = session.stores()
        for system in SYSTEMS.values():
            if system.option and (value := session.request.options.get(system.option.name)):
                stores = system.layout.pick(stores, value)
        overview = survey(session, stores, _since(session, arguments.since) if arguments.since else None)
        if stores or arguments.format != "markdown":
            write_output(_render(overview, arguments.format), arguments.output)
        tell_notes(session)
    if not stores:
        tell(NO_MEMORY)
    return 0


def _since(whole: Session, revision: str) -> Since:
    """What is new is what `check --since` says."""
    with Session(whole.request._replace(since=revision), library=whole.library) as comparison:
        new = comparison.findings()
    return Since(revision, new, [finding for checker in whole.checkers for finding in mended_since(checker, revision)])


def _render(overview: Overview, format: str) -> str:
    if format == "json":
        return to_json(**masked(overview_fields(overview), overview.secrets))
    if format == "html":
        return as_page(overview)
    return str(masked(as_markdown(overview), overview.secrets))
