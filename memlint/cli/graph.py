"""`memlint graph`."""

from argparse import Namespace

from memlint.cli.console import NO_MEMORY, open_session, tell
from memlint.engine.graph import reference_graph
from memlint.output.machine import to_json
from memlint.output.pictures import as_dot, as_mermaid


def run(arguments: Namespace) -> int:
    with open_session(arguments) as session:
        graph = reference_graph(session)
    if arguments.format == "json":
        print(to_json(edges=graph.edges, dead=graph.dead, orphans=graph.orphans), end="")
    else:
        print((as_dot if arguments.format == "dot" else as_mermaid)(graph), end="")
    if not graph.edges:
        tell(NO_MEMORY)
    return 0
