"""`memlint context`."""

from argparse import Namespace

from memlint.cli.console import open_session, tell
from memlint.engine.context import contexts
from memlint.engine.homes import users_own_root
from memlint.output.context import draw_context
from memlint.output.machine import to_json

FIELDS = ("path", "when", "why", "via", "tokens", "lost_lines")


def run(arguments: Namespace) -> int:
    with open_session(arguments, paths=[arguments.path] if arguments.path else []) as session:
        own = users_own_root() if arguments.home else None
        found = contexts([*([session.checker_for(own)] if own else []), *session.checkers], arguments.client)
    if arguments.format == "json":
        clients = [
            {
                "name": context.client.name,
                **({"workspace": context.workspace} if context.workspace else {}),
                "tokens": context.tokens,
                "files": [{field: getattr(file, field) for field in FIELDS} for file in context.files],
            }
            for context in found
        ]
        print(to_json(clients=clients), end="")
    else:
        print("\n".join(map(draw_context, found)), end="")
    if not found:
        tell("No client has a file here.")
    return 0
