"""`memlint files`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell
from memlint.output.text import from_working_directory
from memlint.parse.quoting import printable


def run(arguments: Namespace) -> int:
    with open_session(arguments) as session:
        rows = sorted(
            (from_working_directory(session.top, store.project.shown(path)), store.layout, store.role(name))
            for checker in session.checkers
            for store in checker.stores()
            for path, name in store.members.items()
            if checker.is_named(path) or checker.is_named(store.root)
        )
    for row in rows:
        print(printable("\t".join(row)))
    if not rows:
        tell(NO_MEMORY)
    return 0
