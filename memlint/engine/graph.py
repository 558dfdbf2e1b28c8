"""Which file refers to which. What is dead or orphaned is what `check` says is."""

from typing import NamedTuple

from memlint.engine.session import Session
from memlint.layouts.openclaw import OpenClawStore
from memlint.layouts.references import referenced_files
from memlint.layouts.store import Role, Store

DEAD_REFERENCE_RULES = ("dead-link", "dead-wikilink", "stale-path", "dead-index-entry", "openclaw-cron-path")
ORPHAN_RULES = ("orphan-file", "openclaw-cold-file", "vault-unlinked-note", "vault-orphan-hub")


class ReferenceGraph(NamedTuple):
    edges: dict[str, list[str]]
    """Every memory file is a key, and so is any other file that refers to one."""
    dead: dict[str, list[str]]
    orphans: list[str]


def reference_graph(session: Session) -> ReferenceGraph:
    edges: dict[str, set[str]] = {}
    for run in session.runs:
        project = run.project
        for store in run.stores():
            for path, targets in references_of(store).items():
                if run.is_named(path) or run.is_named(store.root):
                    files = {project.shown(target) for target in targets if target in project.tree.files}
                    edges.setdefault(project.shown(path), set()).update(files)
    dead: dict[str, set[str]] = {}
    orphans = set()
    for finding in session.findings():
        if finding.rule.id in DEAD_REFERENCE_RULES:
            dead.setdefault(finding.path, set()).add(finding.redacted(finding.fault.label or finding.fault.subject))
        elif finding.rule.id in ORPHAN_RULES:
            orphans.add(finding.path)
    return ReferenceGraph(_sorted(edges), _sorted(dead), sorted(orphans))


def references_of(store: Store) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {path: set() for path in store.members}
    for page in store.markdown:
        if page.role is not Role.GENERATED:  # An index of links would link everything to everything.
            found[page.path] = {reference.path for reference in referenced_files(store, page)}
    if isinstance(store, OpenClawStore):
        data = (
            page for page in store.pages.values() if page.name.startswith("memory/") and not page.document.is_markdown
        )
        found |= {page.path: store.graph.targets(page) for page in data}
        for page in store.bystanders:
            if targets := store.graph.targets(page) & store.members.keys():
                found[page.path] = targets
        for job in store.jobs:
            found.setdefault(job.path, set()).update(store.graph.job_targets(job))
    return found


def _sorted(mapping: dict[str, set[str]]) -> dict[str, list[str]]:
    return {key: sorted(mapping[key]) for key in sorted(mapping)}
