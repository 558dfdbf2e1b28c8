"""Chains of imports that an agent does not follow to their end."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from memlint.model.loading.terms import When
from memlint.model.rule import WARNING, Fault, advice, example, rule
from memlint.model.store import Store
from memlint.parse.markdown import Link
from memlint.parse.quoting import quote


@rule("import-depth", WARNING)
@advice("Import the file from nearer the root, or remove the import that closes the loop.")
@example(
    bad={"CLAUDE.md": "@style.md\n", "style.md": "Plain words.\n@CLAUDE.md\n"}, good={"style.md": "Plain words.\n"}
)
def import_depth(store: Store, *, max_hops: int = 4) -> Iterator[Fault]:
    """An import closes a cycle, or is further from its root file than the agent follows.

    Claude Code follows four hops and Gemini CLI five; setting `max-hops` replaces both. A file beyond the last hop is
    never loaded, and nothing says so. A file that a shorter chain also reaches is loaded, and is not reported.
    """
    loading = store.project.loading
    is_set = "max_hops" in store.project.config.options("import-depth")
    faults: dict[tuple[str, int], Fault] = {}
    for root in loading.direct if not loading.imports.by_file.keys().isdisjoint(store.members) else ():
        if (syntax := root.client.syntax) and root.kind.imports and root.when is not When.NEVER:
            edges = cache(partial(loading.imports.loaded, syntax=syntax))
            for path, link, message in _dead_ends(root.path, edges, max_hops if is_set else syntax.hops):
                faults.setdefault((path, link.start), Fault(path, link.span, message, link.target))
    return (fault for fault in faults.values() if fault.path in store.members)


Edges = Callable[[str], list[tuple[Link, str]]]


def _dead_ends(root: str, edges: Edges, hops: int) -> Iterator[tuple[str, Link, str]]:
    depths, waiting = {root: 0}, [root]
    for number, path in enumerate(waiting):  # The list grows on the way.
        for link, target in edges(path):
            if target in depths:
                # Of the imports that form a cycle, the one that leads back to a file that was loaded earlier.
                if waiting.index(target) <= number and _leads_to(target, path, edges):
                    yield path, link, f"import {quote(link.target)} closes a cycle"
            elif depths[path] >= hops:
                yield path, link, f"import {quote(link.target)} is over {hops} hops from {quote(root)} and never loads"
            else:
                depths[target] = depths[path] + 1
                waiting.append(target)


def _leads_to(start: str, goal: str, edges: Edges) -> bool:
    reached, seen = [start], {start}
    for path in reached:
        new = {target for _, target in edges(path)} - seen
        seen |= new
        reached += new
    return goal in seen
