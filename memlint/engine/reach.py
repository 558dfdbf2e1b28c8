"""Where a change can have introduced a fault. A comparison lints no more than that."""

import re
from collections.abc import Collection, Iterator, Sequence
from html import unescape
from urllib.parse import unquote

from memlint.engine.relevance import CONFIG_NAMES, may_matter
from memlint.model.project import Project
from memlint.model.store import Store
from memlint.parse.anchors import fragments, titles
from memlint.parse.document import is_markdown
from memlint.parse.frontmatter import text_value
from memlint.rules.agreement.sync import declares_sync
from memlint.tree import paths
from memlint.tree.base import Tree

MAX_TRACES = 50
"""Searching the notes for more names than this is no quicker than judging them."""


def within_reach(stores: Sequence[Store], project: Project, base: Project) -> list[Store]:
    """The stores that the change touches, and the others narrowed to the notes that name something which it removed."""
    tree, before, at_stake = project.tree, base.tree, project.codebase.names_at_stake
    if at_stake is None or declares_sync(project) or not _has_same_frame(project, base):
        return list(stores)
    gone = before.files.keys() - tree.files.keys()
    candidates = (
        path
        for path, blob_id in tree.files.items()
        if blob_id != before.files.get(path) and (path in project.store_of or may_matter(path))
    )
    changed = [path for path in candidates if tree.blob_id(path) != before.files.get(path) and path not in CONFIG_NAMES]
    if any(reaches_other_stores(project, base, path) for path in changed) or not _are_only_targets(base, gone):
        return list(stores)
    gone_folders = before.folders - tree.folders if gone else ()
    traces = {paths.folded(trace) for trace in (*at_stake, *map(paths.stem, (*gone, *gone_folders)))}
    members_before = {(store.layout, store.root): store.members for store in base.stores}

    def is_touched(store: Store) -> bool:
        return (
            any(map(store.is_affected_by, (*changed, *gone)))
            or store.members != members_before[store.layout, store.root]
            or (bool(store.root) and any(paths.is_within(path, store.root) for path in gone))
        )

    return [
        store if is_touched(store) else store.narrowed(_notes_with(store, traces))
        for store in stores
        if traces or is_touched(store)
    ]


def _has_same_frame(project: Project, base: Project) -> bool:
    """Whether the stores are where they were, and each symlink leads where it led."""
    tree, before = project.tree, base.tree
    return (
        before.closed_folders <= tree.closed_folders
        and before.symlinks == tree.symlinks
        and all(_destination(tree, link) == _destination(before, link) for link in tree.symlinks)
        and [(store.layout, store.root) for store in project.stores] == [(s.layout, s.root) for s in base.stores]
    )


def _destination(tree: Tree, link: str) -> object:
    return tree.link_target(link), tree.look_up(link)


def _are_only_targets(base: Project, files: Collection[str]) -> bool:
    """Whether the files meant no more to the memory than that notes could name them."""
    if any(path in base.store_of or (may_matter(path) and not is_markdown(path)) for path in files):
        return False
    return not any(map(base.loading.of, files))


def _notes_with(store: Store, traces: Collection[str]) -> Iterator[str]:
    """It may give too many. No note is parsed for this."""
    notes = list(filter(is_markdown, store.members))
    if len(traces) > MAX_TRACES:
        yield from notes
        return
    patterns = [re.compile(rf"{re.escape(trace)}(?![a-z0-9])") for trace in traces]
    store.tree.read_ahead(notes)
    for path in notes:
        text = store.tree.read_or_empty(path).decode(errors="replace")
        spellings = {text, unquote(unescape(text.replace("\\", "")))}  # As a link may escape a name
        if any(pattern.search(folded) for folded in map(paths.folded, spellings) for pattern in patterns):
            yield path


def reaches_other_stores(project: Project, base: Project, path: str) -> bool:
    if not is_markdown(path):
        return path not in project.store_of
    old, new = base.document(path), project.document(path)
    if any(text and "@" in text.text and side.loading.imports.of(path) for side, text in ((project, new), (base, old))):
        return True
    if old is None or new is None:
        return path in base.tree.files
    keeps_anchors = fragments(old) <= fragments(new) and titles(old) <= titles(new)
    return not keeps_anchors or text_value(old, "name") != text_value(new, "name")
