"""The vault audit."""

from collections import Counter

from memlint.layouts.vault import VaultStore
from memlint.layouts.vault_artifacts import AGEING, DEAD
from memlint.parse.quoting import count
from memlint.report.parts import Audit, Report, blocks, bullets, section, table


def report(store: VaultStore, audit: Audit) -> Report:
    structure = audit.take("vault-missing-*", "vault-artifact-format")
    stale = audit.take("expired-entry", "vault-stale-artifact", "vault-dead-artifact")
    by_priority = Counter(finding.fault.label or "expired" for finding in stale)
    counts = {name: by_priority[name] for name in ("expired", *AGEING, *DEAD) if by_priority[name]}
    waiting, routed = audit.take("vault-inbox-item"), audit.take_changes("vault-inbox-item")
    suggestions = audit.take("vault-*", "duplicate-content", "content-drift")
    advised = [f"{audit.line(finding)}. {finding.help}" for finding in stale]
    sections = (
        section("Structure", audit.lines(structure), f"OK: {count(len(store.projects), 'project')}."),
        blocks(
            "## Stale artifacts", table(("Priority", "Count"), counts.items()) if stale else "None.", bullets(advised)
        ),
        blocks(
            "## Inbox",
            f"{len(routed)} processed, {len(waiting)} remaining.",
            bullets(routed + audit.proposals(waiting)),
        ),
        section("Suggestions", [f"{audit.line(finding)}. {finding.help}" for finding in suggestions], "None."),
    )
    figures = {
        "projects": len(store.projects),
        "structure_issues": len(structure),
        "stale_artifacts": counts,
        "inbox": len(waiting),
        "suggestions": len(suggestions),
    }
    return Report(audit.with_the_rest(f"# Vault audit: {audit.folder}, {store.project.today}", sections), figures)
