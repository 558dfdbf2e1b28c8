"""The vault audit."""

from collections import Counter

from memlint.model.findings import Finding
from memlint.parse.quoting import count
from memlint.report.audit import Audit, Report
from memlint.report.markdown import blocks, bullets, section, table
from memlint.systems.vault.artifacts import number_remark
from memlint.systems.vault.store import VaultStore
from memlint.systems.vault.syntax import AGEING, DEAD, artifacts

_STRUCTURE = ("vault-missing-*", "vault-artifact-format")
_STALENESS = ("expired-entry", "vault-stale-artifact", "vault-dead-artifact")
_FLUFF = ("vault-stale-draft", "vault-unlinked-note", "vault-orphan-hub", "vault-expired-*", "vault-dormant-seed")


def _number_if_expired(finding: Finding) -> str:
    """The vault's own rules give the number themselves."""
    document, span = finding.document, finding.fault.span
    if finding.rule.id != "expired-entry" or not (document and span):
        return ""
    return next((number_remark(artifact) for artifact in artifacts(document) if artifact.span.holds(span.start)), "")


def report(store: VaultStore, audit: Audit) -> Report:
    structure, stale = audit.take(*_STRUCTURE), audit.take(*_STALENESS)
    by_priority = Counter(finding.fault.label or "expired" for finding in stale)
    counts = {name: by_priority[name] for name in ("expired", *AGEING, *DEAD) if by_priority[name]}
    waiting, routed = audit.take("vault-inbox-item"), audit.take_changes("vault-inbox-item")
    suggestions = audit.take(*_FLUFF, "duplicate-content", "content-drift")
    advised = [f"{audit.proposal(finding)}{_number_if_expired(finding)}. {finding.help}" for finding in stale]
    by_remedy: dict[str, list[Finding]] = {}
    for finding in suggestions:
        by_remedy.setdefault(finding.help, []).append(finding)
    sections = (
        section(
            "Structure",
            audit.lines(structure),
            audit.all_clear(f"OK: {count(len(store.projects), 'project')}.", *_STRUCTURE),
        ),
        blocks(
            "## Stale artifacts",
            table(("Priority", "Count"), counts.items()) if stale else audit.all_clear("None.", *_STALENESS),
            bullets(audit.take_changes(*_STALENESS) + advised),
        ),
        blocks(
            "## Inbox",
            f"{len(routed)} processed, {len(store.inbox) + len(store.other_inbox_files)} remaining.",
            bullets(routed + audit.proposals(waiting)),
        ),
        section(
            "Suggestions",
            [f"{line}. {help}" for help, same in by_remedy.items() for line in audit.lines(same)],
            audit.all_clear("None.", *_FLUFF),
        ),
    )
    figures = {
        "projects": len(store.projects),
        "structure_issues": len(structure),
        "stale_artifacts": counts,
        "inbox": len(waiting),
        "suggestions": len(suggestions),
    }
    markdown = audit.with_the_rest(f"# Vault audit: {audit.folder}, {store.project.today}", sections)
    return Report(markdown, figures, has_news=bool(store.other_inbox_files))
