"""Where Claude's stores are."""

from collections.abc import Iterable
from pathlib import PurePath

from memlint.errors import MemlintError
from memlint.model.store import Project, Store
from memlint.parse.data.nodes import as_mapping
from memlint.parse.document import Document, is_markdown
from memlint.parse.frontmatter import values
from memlint.parse.markdown import links
from memlint.parse.plain_paths import mentions
from memlint.parse.quoting import quote, quote_all
from memlint.patterns import regex
from memlint.systems.claude.store import INDEX, TOPIC_TYPES, ClaudeStore
from memlint.tree import paths

STORE_FOLDER = regex(r"/\.claude/(?:agent-memory(?:-local)?(?:/[^/]+(?=/))?|memory|projects/[^/]+/memory)(?=/)")


def find(project: Project) -> Iterable[ClaudeStore]:
    listing = project.listing
    roots = set()
    skipped = len(listing.context)
    for folder in {folder for folder, _ in listing.by_folder}:
        found = STORE_FOLDER.search(f"{listing.context}{folder}/")
        if found and listing.may_start(folder[: max(found.start() - skipped, 0)]):
            roots.add(folder[: max(found.end() - skipped, 0)])
    yield from (ClaudeStore(project, root) for root in roots)
    for folder in listing.folders_with(INDEX):
        is_known = any(paths.is_within(folder, root) for root in roots) or listing.has(folder, "SOUL.md")
        if not is_known and (store := _recognised_by_its_topics(project, folder)):
            yield store


def _recognised_by_its_topics(project: Project, folder: str) -> ClaudeStore | None:
    listing = project.listing

    def topics_among(candidates: Iterable[str]) -> set[str]:
        inside = (path for path in candidates if path in listing.files and paths.is_within(path, folder))
        return {path for path in inside if _is_topic(project.document(listing.files[path]))}

    index = project.document(listing.files[paths.join(folder, INDEX)])
    if index is None:
        return None
    targets = [f"{link.target}.md" if link.kind == "wiki" else link.target for link in links(index)]
    indexed = topics_among(paths.join(folder, name) for name in (*targets, *(m.path for m in mentions(index))))
    if not indexed:
        return None
    store = ClaudeStore(project, folder)
    siblings = [path for path in listing.files if paths.parent(path) == folder and is_markdown(path)]
    topics = topics_among(siblings)
    if 2 * len(topics) < len(siblings) - 1 or (not folder and listing.tree.git):
        store.only = frozenset({INDEX, *(paths.below(path, folder) for path in indexed | topics)})
    return store


def _is_topic(document: Document | None) -> bool:
    fields = values(document) if document else {}
    metadata = as_mapping(fields.get("metadata"))
    has_type = metadata.get("type", fields.get("type")) in TOPIC_TYPES or metadata.get("node_type") == "memory"
    return has_type and "name" in fields and "description" in fields


def root_at(folder: PurePath, steps: tuple[str, ...]) -> PurePath | None:
    found = STORE_FOLDER.search(f"{folder.as_posix()}/")
    return folder if found and found.end() == len(folder.as_posix()) else None


def of_agent(stores: list[Store], name: str) -> list[Store]:
    """A plugin's agent has the plugin's name before its own."""
    agents = [store for store in stores if isinstance(store, ClaudeStore)]
    named: list[Store] = [store for store in agents if store.name == name]
    named = named or [store for store in agents if store.name.endswith(f"-{name}")]
    if not named:
        known = quote_all(sorted({store.name for store in agents}), 100) or "none"
        raise MemlintError(f"no store for the agent {quote(name)}; the known agents are: {known}")
    return named
