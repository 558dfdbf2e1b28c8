"""Which findings a change introduces."""

from collections import deque
from collections.abc import Callable, Hashable, Sequence

from memlint.engine.relevance import CONFIG_NAMES, may_matter
from memlint.model.conventions import NOT_ADOPTED
from memlint.model.findings import Finding
from memlint.model.pages import Role
from memlint.model.project import Project
from memlint.model.rule import Blocks, Scope
from memlint.model.store import Store
from memlint.parse.anchors import fragments, titles
from memlint.parse.claims.names import words_of_code
from memlint.parse.document import is_markdown
from memlint.parse.frontmatter import text_value


def new_findings(findings: Sequence[Finding], old: Sequence[Finding], renames: dict[str, str]) -> list[Finding]:
    """The findings that are left when each old one has accounted for one of its identity."""
    new, unmatched = list(findings), list(old)
    old_ones = set(old)

    def file(finding: Finding) -> str:
        return renames.get(finding.fault.path, finding.fault.path) if finding in old_ones else finding.fault.path

    def fault(finding: Finding) -> tuple[str, str]:
        return finding.rule.counts_as or finding.rule.id, finding.fault.subject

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


def mark_non_blocking(new: Sequence[Finding], base: Project, old: Sequence[Finding], renames: dict[str, str]) -> None:
    """Let the findings through that a change only brought to light."""
    old_paths = {new_path: path for path, new_path in renames.items()}
    hiders = [finding for finding in old if finding.rule.hides is not None]
    summed_up = {(f.rule.id, f.store.root) for f in old if f.fault.subject == NOT_ADOPTED}
    for finding in new:
        path = old_paths.get(finding.fault.path, finding.fault.path)
        before = base.document(path)
        is_untouched = bool(before and finding.document and before.text == finding.document.text)
        page, blocks = finding.store.pages.get(finding.fault.path), finding.rule.blocks
        is_old_journal = blocks is Blocks.IF_NOT_IN_OLD_JOURNAL and is_untouched and page and page.role is Role.JOURNAL
        was_hidden = blocks is not Blocks.ALWAYS and any(_hid(hider, finding, path) for hider in hiders)
        if is_old_journal or was_hidden or (finding.rule.id, finding.store.root) in summed_up:
            finding.is_caused = False


def _hid(hider: Finding, finding: Finding, old_path: str) -> bool:
    if hider.rule.hides is None or hider.rule.hides not in finding.rule.reads:
        return False
    if hider.fault.path == old_path:
        return True
    # Without its index or its data file, a store's other files could not be judged as a part of it.
    is_same_store = (hider.store.layout, hider.store.root) == (finding.store.layout, finding.store.root)
    return finding.rule.scope is Scope.STORE and (is_same_store or finding.store.is_affected_by(hider.fault.path))


def affected_stores(project: Project, base: Project) -> list[Store]:
    """The stores in which a change can have introduced something. An edit to one note spares the others."""
    tree, before = project.tree, base.tree
    has_same_shape = (
        before.files.keys() <= tree.files.keys()
        and before.closed_folders <= tree.closed_folders
        and all(
            path in before.symlinks and tree.link_target(path) == before.link_target(path) for path in tree.symlinks
        )
        and len(before.symlinks) == len(tree.symlinks)
        and [(store.layout, store.root) for store in project.stores] == [(s.layout, s.root) for s in base.stores]
    )
    if not has_same_shape or project.config.sync:
        return project.stores
    candidates = (
        path
        for path, blob_id in tree.files.items()
        if blob_id != before.files.get(path) and (path in project.store_of or may_matter(path))
    )
    changed = [path for path in candidates if tree.blob_id(path) != before.files.get(path) and path not in CONFIG_NAMES]
    if any(reaches_other_stores(project, base, path) for path in changed):
        return project.stores
    at_stake = project.codebase.names_at_stake
    return [
        s for s in project.stores if any(map(s.is_affected_by, changed)) or at_stake is None or _names_any(s, at_stake)
    ]


def _names_any(store: Store, wanted: set[str]) -> bool:
    return bool(wanted) and any(not wanted.isdisjoint(words_of_code(page.document)) for page in store.live)


def reaches_other_stores(project: Project, base: Project, path: str) -> bool:
    if not is_markdown(path):
        return path not in project.store_of
    if project.loading.imports.of(path) or base.loading.imports.of(path):
        return True
    old, new = base.document(path), project.document(path)
    if old is None or new is None:
        return path in base.tree.files
    keeps_anchors = fragments(old) <= fragments(new) and titles(old) <= titles(new)
    return not keeps_anchors or text_value(old, "name") != text_value(new, "name")
