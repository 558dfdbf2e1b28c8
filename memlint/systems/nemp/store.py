"""Nemp Memory: a `.nemp/` folder around one JSON file."""

from collections.abc import Iterable
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from memlint.model.pages import Page, Role
from memlint.model.rule import DATA, Scope, rule
from memlint.model.store import Store
from memlint.parse.data.json_data import json_error, strict_json
from memlint.parse.data.nodes import Node, as_mapping
from memlint.parse.dates import parse_timestamp
from memlint.parse.document import Span
from memlint.parse.schemas import Violation, violations
from memlint.rules.integrity.structured import schema_violations
from memlint.systems.nemp.syntax import Memory, Stamp, generated_index_rows, nemp_section, read_memories, read_stamp
from memlint.tree import paths

FOLDER = ".nemp"
MEMORIES, CONFIG, INDEX, LOG, ARCHIVE = "memories.json", "config.json", "MEMORY.md", "access.log", "archive.json"
CLAUDE_MD = "../CLAUDE.md"
OPTIONAL_FILES = ("cortex.json", "episodes.json", ARCHIVE)
_ROLES = dict.fromkeys((MEMORIES, CONFIG), Role.LIVE) | {
    INDEX: Role.GENERATED,
    LOG: Role.JOURNAL,
    ARCHIVE: Role.ARCHIVE,
    "cortex.json": Role.GENERATED,
    "episodes.json": Role.JOURNAL,
}
_SCHEMAS = {MEMORIES: "nemp-memories", CONFIG: "nemp-config"}


class NempStore(Store):
    layout = "nemp"
    index_name = MEMORIES

    def claims(self, name: str) -> bool:
        return name in _ROLES

    @cached_property
    def counts_when_empty(self) -> bool:  # type: ignore[override]
        return not self.project.is_excluded(paths.join(self.root, MEMORIES))

    def role(self, name: str) -> Role:
        return _ROLES.get(name, Role.LIVE)

    def covers(self, path: str) -> bool:
        return paths.is_within(path, self.root) or path == self.path_of(CLAUDE_MD)

    def regenerable(self, path: str) -> list[Span]:
        return self._regenerable.get(path, [])

    @cached_property
    def _regenerable(self) -> dict[str, list[Span]]:
        found: dict[str, list[Span]] = {}
        if (page := self.claude_md) and (section := nemp_section(page.document)):
            values = [listed.value for listed in section.entries if listed.is_generated]
            found[page.path] = sorted([*values, *_generated(section.stamp)])
        if page := self.page(INDEX):
            stamp = read_stamp(page.document, Span(0, len(page.document.text)))
            found[page.path] = sorted([*generated_index_rows(page.document), *_generated(stamp)])
        return found

    @property
    def exists(self) -> bool:
        return self.tree.look_up(self.root).is_found

    def _json(self, name: str) -> Node | None:
        page = self.page(name)
        return strict_json(page.document).root if page else None

    @cached_property
    def is_readable(self) -> bool:
        page, root = self.page(MEMORIES), self._json(MEMORIES)
        return (
            bool(page)
            and not (page and json_error(page.document))
            and (not root or isinstance(root.value, list | dict))
        )

    @cached_property
    def memories(self) -> list[Memory]:
        return read_memories(self._json(MEMORIES))

    @cached_property
    def archived_keys(self) -> set[str] | None:
        """The keys of archived memories, or None if the archive cannot be read."""
        if self._json(ARCHIVE) is None and not self.lacks(ARCHIVE):
            return None
        return {memory.key for memory in read_memories(self._json(ARCHIVE), "archived")}

    @property
    def settings(self) -> dict[str, Any]:
        root = self._json(CONFIG)
        return as_mapping(root and root.value)

    @cached_property
    def claude_md(self) -> Page | None:
        path = self.path_of(CLAUDE_MD)
        document = self.project.document(path)
        return Page(path, CLAUDE_MD, Role.LIVE, document) if document else None

    def is_in_the_future(self, moment: datetime) -> bool:
        """Tomorrow is today in some time zone."""
        return self.project.days_since(moment.date()) < -1

    def updated(self, memory: Memory) -> datetime | None:
        moment = parse_timestamp(memory.time("updated"))
        return None if moment is None or self.is_in_the_future(moment) else moment

    @cached_property
    def newest_update(self) -> datetime | None:
        return max(filter(None, map(self.updated, self.memories)), default=None)


def _generated(stamp: Stamp | None) -> list[Span]:
    return [stamp.span] if stamp and stamp.is_generated else []


@schema_violations.register
def _store_schema(store: NempStore, page: Page) -> Iterable[Violation]:
    """Nemp has one for `memories.json` and one for its config."""
    root = strict_json(page.document).root if page.name in _SCHEMAS else None
    return violations(_SCHEMAS[page.name], root) if root else ()


nemp_rule = partial(rule, reads=DATA, scope=Scope.STORE)
"""Each compares some file with `memories.json`."""
