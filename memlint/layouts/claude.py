"""Claude Code's memory: a `MEMORY.md` index and topic files."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Self

from memlint.layouts.instructions import FILE_NAMES
from memlint.layouts.listing import Listing
from memlint.layouts.store import Page, Role, Store
from memlint.parse.data import as_mapping
from memlint.parse.document import Document, is_markdown
from memlint.parse.frontmatter import text_value, values
from memlint.parse.markdown import links
from memlint.parse.mentions import mentions
from memlint.parse.schema import Violation, frontmatter_violations
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Place, Presence

if TYPE_CHECKING:
    from memlint.layouts.project import Project

INDEX = "MEMORY.md"
TOPIC_TYPES = ("user", "feedback", "project", "reference")
AGENT_FOLDERS = ("agent-memory", "agent-memory-local")
SHARED_FOLDER = "engineering-leaders"
STORE_FOLDER = regex(r"/\.claude/(?:agent-memory(?:-local)?(?:/[^/]+(?=/))?|memory|projects/[^/]+/memory)(?=/)")
_TYPE_PREFIX = regex(rf"^(?:{'|'.join(TOPIC_TYPES)})-")
_topic_violations = frontmatter_violations("claude-topic", is_rare=False)


def topic_key(name: str) -> str:
    """Equal for a stem and a frontmatter name that differ in case or separators."""
    return paths.folded(name).removesuffix(".md").replace("_", "-").replace(" ", "-")


class ClaudeStore(Store):
    layout = "claude"
    index_name = INDEX
    only: frozenset[str] | None = None
    """In a folder that is shared with other documents, the names that are memory."""

    @classmethod
    def find(cls, project: "Project", listing: Listing) -> Iterable[Self]:
        roots = set()
        skipped = len(listing.context)
        for folder in {paths.parent(path) for path in listing.files}:
            found = STORE_FOLDER.search(f"{listing.context}{folder}/")
            if found and listing.may_start(folder[: max(found.start() - skipped, 0)]):
                roots.add(folder[: max(found.end() - skipped, 0)])
        yield from (cls(project, root) for root in roots)
        for folder in listing.folders_with(INDEX):
            is_known = any(paths.is_within(folder, root) for root in roots) or listing.has(folder, "SOUL.md")
            if not is_known and (store := cls._recognised_by_its_topics(project, listing, folder)):
                yield store

    @classmethod
    def _recognised_by_its_topics(cls, project: "Project", listing: Listing, folder: str) -> Self | None:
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
        store = cls(project, folder)
        siblings = [path for path in listing.files if paths.parent(path) == folder and is_markdown(path)]
        topics = topics_among(siblings)
        if 2 * len(topics) < len(siblings) - 1 or (not folder and listing.tree.git):
            store.only = frozenset({INDEX, *(paths.below(path, folder) for path in indexed | topics)})
        return store

    def claims(self, name: str) -> bool:
        if self.only is not None:
            return name in self.only
        return is_markdown(name) and name not in FILE_NAMES and not (self.is_loose and "/" in name)

    def role(self, name: str) -> Role:
        """A topic's name may start with a date and still be a topic."""
        return super().role(paths.parent(name) + "/")

    def schema_violations(self, page: Page) -> Iterable[Violation]:
        is_topic = page.role is Role.LIVE and paths.basename(page.name) != INDEX
        return _topic_violations(page.document) if is_topic and self.name != SHARED_FOLDER else ()

    @property
    def is_loose(self) -> bool:
        """Files that lie directly in `agent-memory/` belong to no agent."""
        return self.name in AGENT_FOLDERS

    @property
    def kind_of_agent_folder(self) -> str | None:
        above = paths.basename(paths.parent(self.project.listing.context + self.root))
        return above if above in AGENT_FOLDERS else None

    @cached_property
    def index(self) -> Page | None:
        return self.page(INDEX)

    @cached_property
    def topics(self) -> list[Page]:
        return [page for page in self.live if paths.basename(page.name) != INDEX]

    @cached_property
    def by_stem(self) -> dict[str, str]:
        return {topic_key(paths.stem(path)): path for path in sorted(self.members, key=len, reverse=True)}

    @cached_property
    def by_other_name(self) -> dict[str, str]:
        """Frontmatter names, then both kinds of name without their type prefix."""
        names = {topic_key(text_value(page.document, "name")): page.path for page in self.markdown}
        return {_TYPE_PREFIX.sub("", key): path for key, path in (names | self.by_stem).items()} | names

    def find_topic(self, name: str) -> str | None:
        key = topic_key(name)
        return self.by_stem.get(key) or self.by_other_name.get(key) or self.by_other_name.get(_TYPE_PREFIX.sub("", key))

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        found = self.find_topic(name) or next(self._in_any_store(paths.basename(name)), None)
        if found:
            return Place(Presence.FOUND, found)
        return super().resolve_wikilink(page, name)

    def _in_any_store(self, name: str) -> Iterator[str]:
        stores = (store for store in self.project.stores if isinstance(store, ClaudeStore))
        return (path for store in stores if (path := store.find_topic(name)))

    def former_wikilink_targets(self, page: Page, name: str) -> list[str]:
        return [path for path in super().former_wikilink_targets(page, name) if paths.is_within(path, self.root)]

    def wikilink_name(self, path: str, old_name: str) -> str:
        return paths.basename(path) if old_name.endswith(".md") else paths.stem(path)


def _is_topic(document: Document | None) -> bool:
    fields = values(document) if document else {}
    metadata = as_mapping(fields.get("metadata"))
    has_type = metadata.get("type", fields.get("type")) in TOPIC_TYPES or metadata.get("node_type") == "memory"
    return has_type and "name" in fields and "description" in fields
