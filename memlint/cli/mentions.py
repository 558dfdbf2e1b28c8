"""`memlint mentions`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell
from memlint.engine.mentions import find_mentions
from memlint.errors import MemlintError
from memlint.output.machine import to_json
from memlint.output.text import from_working_directory
from memlint.parse.quoting import count, printable, shorten
from memlint.parse.secrets import redact

LINE_LENGTH = 300


def run(arguments: Namespace) -> int:
    if not (arguments.targets or arguments.since):
        raise MemlintError("mentions needs a path, a name or --since")
    with open_session(arguments) as session:
        hits = [(checker, hit) for checker in session.checkers for hit in find_mentions(checker, arguments.targets)]
        secrets, has_memory = session.library.known_secrets(), bool(session.stores())
    records = []
    for checker, (page, offset, target) in hits:
        path, (line, column) = checker.project.shown(page.path), page.document.position(offset)
        records.append({"path": path, "line": line, "column": column, "target": redact(target, secrets)})
        if arguments.format == "text":
            text = shorten(redact(page.document[page.document.line_at(offset)].strip(), secrets), LINE_LENGTH)
            print(printable(f"{from_working_directory(session.top, path)}:{line}:{column}: {text}"))
    if arguments.format == "json":
        print(to_json(mentions=records), end="")
    notes = count(len({record["path"] for record in records}), "file")
    tell(f"{count(len(records), 'line')} in {notes}." if has_memory else NO_MEMORY)
    return 0
