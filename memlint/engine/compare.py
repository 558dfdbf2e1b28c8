"""Which findings a change introduces."""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Sequence

from memlint.model.conventions import NOT_ADOPTED
from memlint.model.findings import Finding
from memlint.model.pages import Role
from memlint.model.rule import FINDINGS, Blocks, Rule, Scope
from memlint.model.store import Project
from memlint.parse.document import Document


def new_findings(findings: Sequence[Finding], old: Sequence[Finding], renames: dict[str, str]) -> list[Finding]:
    """The findings that are left when each old one has accounted for one of its identity."""
    new, unmatched = list(findings), list(old)
    old_ones = set(old)

    def file(finding: Finding) -> str:
        return renames.get(finding.fault.path, finding.fault.path) if finding in old_ones else finding.fault.path

    def fault(finding: Finding) -> tuple[str, str]:
        return finding.rule.id, finding.fault.subject

    def in_store(finding: Finding) -> Hashable:
        """A finding about a file as such has no subject, and cannot have moved."""
        return (fault(finding), finding.store.layout, finding.store.root) if finding.fault.subject else finding

    keys: list[Callable[[Finding], Hashable]] = [
        # Of two copies, the line's text keeps the old one old.
        lambda finding: (fault(finding), file(finding), finding.line_text),
        lambda finding: (fault(finding), file(finding)),
        in_store,
    ]
    grown = []
    for key in keys:
        waiting: dict[Hashable, deque[Finding]] = {}
        for finding in unmatched:
            waiting.setdefault(key(finding), deque()).append(finding)
        still_new = []
        for finding in new:
            if not (same := waiting.get(key(finding))):
                still_new.append(finding)
            elif finding.fault.amount > same.popleft().fault.amount:
                grown.append(finding)
        new, unmatched = still_new, [finding for same in waiting.values() for finding in same]
    kept = {*new, *grown}
    return [finding for finding in findings if finding in kept]


def bears_on(found: Collection[Rule], rule: Rule) -> bool:
    """Whether a rule has to run on the base, to tell if the findings of these rules are new and block."""
    is_related = any(other.id == rule.id or other.id in rule.replaces for other in found)
    return is_related or rule.hides is not None or any(FINDINGS in other.reads for other in found)


def mark_non_blocking(new: Sequence[Finding], base: Project, old: Sequence[Finding], renames: dict[str, str]) -> None:
    """Let the findings through that a change only brought to light."""
    old_paths = {new_path: path for path, new_path in renames.items()}
    hiders = [finding for finding in old if finding.rule.hides is not None]
    summed_up = {(f.rule.id, f.store.root) for f in old if f.fault.subject == NOT_ADOPTED}
    for finding in new:
        path = old_paths.get(finding.fault.path, finding.fault.path)
        is_untouched = _is_same(base.document(path), finding.document)
        name, blocks = finding.store.members.get(finding.fault.path), finding.rule.blocks
        is_journal = name is not None and finding.store.role(name) is Role.JOURNAL
        is_old_journal = blocks is Blocks.IF_NOT_IN_OLD_JOURNAL and is_untouched and is_journal
        was_hidden = blocks is not Blocks.ALWAYS and any(_hid(hider, finding, path) for hider in hiders)
        if is_old_journal or was_hidden or (finding.rule.id, finding.store.root) in summed_up:
            finding.is_caused = False


def _is_same(before: Document | None, now: Document | None) -> bool:
    return bool(before and now and before.text == now.text)


def _hid(hider: Finding, finding: Finding, old_path: str) -> bool:
    if hider.rule.hides is None or hider.rule.hides not in finding.rule.reads:
        return False
    if hider.fault.path == old_path:  # A fault of a file that nobody touched hides what it hid before.
        return hider.fault.span is None or not _is_same(hider.document, finding.document)
    # Without its index or its data file, a store's other files could not be judged as a part of it.
    is_same_store = (hider.store.layout, hider.store.root) == (finding.store.layout, finding.store.root)
    return finding.rule.scope is Scope.STORE and (is_same_store or finding.store.covers(hider.fault.path))
