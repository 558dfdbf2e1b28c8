"""Claude Code's memory: a `MEMORY.md` index and topic files."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from memlint.model.pages import Page, Role
from memlint.model.references import References
from memlint.model.store import Store
from memlint.parse.document import is_markdown
from memlint.parse.frontmatter import text_value, values
from memlint.parse.schemas import Violation, frontmatter_violations
from memlint.patterns import regex
from memlint.rules.integrity.structured import Reader, frontmatter_reader, schema_violations
from memlint.systems import INSTRUCTION_FILES, agent_clients
from memlint.tree import paths
from memlint.tree.base import Place, Presence

INDEX = "MEMORY.md"
TOPIC_TYPES = ("user", "feedback", "project", "reference")
AGENT_FOLDERS = ("agent-memory", "agent-memory-local")
SHARED_FOLDER = "engineering-leaders"
_TYPE_PREFIX = regex(rf"^(?:{'|'.join(TOPIC_TYPES)})-")
_topic_violations = frontmatter_violations("claude-topic")


def topic_key(name: str) -> str:
    """Equal for a stem and a frontmatter name that differ in case or separators."""
    return paths.folded(name).removesuffix(".md").replace("_", "-").replace(" ", "-")


class ClaudeReferences(References):
    store: "ClaudeStore"
    may_link_ahead = True

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        found = self.store.find_topic(name) or next(self._in_any_store(paths.basename(name)), None)
        if found:
            return Place(Presence.FOUND, found)
        return super().resolve_wikilink(page, name)

    def _in_any_store(self, name: str) -> Iterator[str]:
        return (path for store in self._all_stores if (path := store.find_topic(name)))

    @cached_property
    def _all_stores(self) -> list["ClaudeStore"]:
        """Asking for their files makes them a part of this store's evidence."""
        stores = [store for store in self.store.project.stores if isinstance(store, ClaudeStore)]
        self.store.project.documents.load(path for store in stores for path in store.members)
        return stores

    def former_wikilink_targets(self, page: Page, name: str) -> list[str]:
        return [path for path in super().former_wikilink_targets(page, name) if paths.is_within(path, self.store.root)]

    def wikilink_name(self, path: str, old_name: str) -> str:
        return paths.basename(path) if old_name.endswith(".md") else paths.stem(path)


class ClaudeStore(Store):
    layout = "claude"
    index_name = INDEX
    references_type = ClaudeReferences
    only: frozenset[str] | None = None
    """In a folder that is shared with other documents, the names that are memory."""

    def claims(self, name: str) -> bool:
        if self.only is not None:
            return name in self.only
        return is_markdown(name) and name not in INSTRUCTION_FILES and not (self.is_loose and "/" in name)

    def role(self, name: str) -> Role:
        """A name that starts with a date or with a topic's type is a topic's, whatever follows."""
        is_a_topic = re.match(rf"\d|(?:{'|'.join(TOPIC_TYPES)})[-_]", paths.basename(name))
        return super().role(paths.parent(name) + "/" if is_a_topic else name)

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


@frontmatter_reader.register
def _reads_topics(store: ClaudeStore, page: Page) -> Reader:
    client = next(client for client in agent_clients() if client.name == store.layout)
    return Reader(client.title, client, cuts_at_hash=False)


@schema_violations.register
def _topic_schema(store: ClaudeStore, page: Page) -> Iterable[Violation]:
    """Claude has a schema for the frontmatter of its topics."""
    is_topic = page.role is Role.LIVE and paths.basename(page.name) != INDEX
    is_judged = is_topic and store.name != SHARED_FOLDER and not is_usual_topic(values(page.document))
    return _topic_violations(page.document) if is_judged else ()


def is_usual_topic(fields: dict[str, Any]) -> bool:
    """Frontmatter that surely fits the schema. Loading the validator would take a quarter of a commit's time."""
    texts, holders = (fields.get("name"), fields.get("description")), (fields, fields.get("metadata", {}))
    return (
        all(isinstance(text, str) and text.strip() for text in texts)
        and all(isinstance(holder, dict) and holder.get("type", "user") in TOPIC_TYPES for holder in holders)
        and all(key.islower() for holder in holders for key in holder if key.lower() in ("type", "metadata"))
    )
