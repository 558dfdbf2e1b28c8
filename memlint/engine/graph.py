"""Which file refers to which. What is dead or orphaned is what `check` says is."""

from typing import NamedTuple

from memlint.engine.session import Session


class ReferenceGraph(NamedTuple):
    edges: dict[str, list[str]]
    """Every memory file is a key, and so is any other file that refers to one."""
    dead: dict[str, list[str]]
    orphans: list[str]


def reference_graph(session: Session) -> ReferenceGraph:
    edges: dict[str, set[str]] = {}
    for checker in session.checkers:
        project = checker.project
        for store in checker.stores():
            for path, targets in store.references.edges().items():
                if checker.is_named(path) or checker.is_named(store.root):
                    files = {project.shown(target) for target in targets if target in project.tree.files}
                    edges.setdefault(project.shown(path), set()).update(files)
    dead: dict[str, set[str]] = {}
    orphans = set()
    for finding in session.all_findings():
        if finding.rule.drawn_as == "dead":
            dead.setdefault(finding.path, set()).add(finding.redacted(finding.fault.label or finding.fault.subject))
        elif finding.rule.drawn_as == "orphan":
            orphans.add(finding.path)
    return ReferenceGraph(_sorted(edges), _sorted(dead), sorted(orphans))


def _sorted(mapping: dict[str, set[str]]) -> dict[str, list[str]]:
    return {key: sorted(mapping[key]) for key in sorted(mapping)}
