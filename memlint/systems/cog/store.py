"""Cog: a `memory/` folder of domains, with a glacier for what is old."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memlint.model.pages import Page, Role
from memlint.model.references import References, tail_of
from memlint.model.store import Store
from memlint.parse.data.nodes import as_mapping, string_or_empty
from memlint.parse.data.yaml_data import yaml_file
from memlint.parse.document import Span
from memlint.parse.frontmatter import frontmatter
from memlint.parse.quoting import quote
from memlint.parse.schemas import Violation, frontmatter_violations, violations
from memlint.rules.integrity.structured import schema_violations
from memlint.systems.cog.generated import bridge_items, glacier_counts, index_entries, stamps
from memlint.systems.cog.syntax import unreadable_dates, without_trailing_links
from memlint.tree import paths
from memlint.tree.base import Place

DOMAINS, HOT, ACTIONS, ENTITIES = "domains.yml", "hot-memory.md", "action-items.md", "entities.md"
OBSERVATIONS, SELF_OBSERVATIONS = "observations.md", "self-observations.md"
GLACIER, GLACIER_INDEX, LINK_INDEX, DOMAIN_INDEX = "glacier", "glacier/index.md", "link-index.md", "INDEX.md"
BRIDGE = "briefing-bridge.md"
_DOMAIN_FILES = frozenset({HOT, ACTIONS, ENTITIES, OBSERVATIONS, SELF_OBSERVATIONS})
_JOURNALS = frozenset({OBSERVATIONS, SELF_OBSERVATIONS, "run-log.md", "dev-log.md"})
_glacier_violations = frontmatter_violations("cog-glacier")


class Domain(NamedTuple):
    id: str
    folder: str
    """Inside the store."""
    label: str = ""
    is_work: bool = False


def is_glacier_file(page: Page) -> bool:
    is_archived = page.role is Role.ARCHIVE and page.name.startswith(f"{GLACIER}/")
    return is_archived and paths.basename(page.name) != "README.md"


class CogReferences(References):
    def _meanings(self, page: Page, name: str) -> list[str]:
        """The paths that a wiki-link may mean. It starts at the memory root, and often miscounts its `../`."""
        from_root = paths.join(self.store.root, name)
        if not name.startswith(("./", "../")):
            return [from_root]
        return [
            paths.join(paths.parent(page.path), name),
            from_root,
            paths.join(paths.parent(self.store.root), tail_of(name)),
        ]

    def resolve_wikilink(self, page: Page, name: str) -> Place:
        places = [self._locate_note(path) for path in self._meanings(page, name)]
        return next((place for place in places if place.is_found), places[-1 if self.store.root else 0])

    def former_wikilink_targets(self, page: Page, name: str) -> list[str]:
        files = (path.removesuffix(".md") + ".md" for path in self._meanings(page, name))
        return list(filter(None, map(self.store.codebase.history.spelling, files)))

    def wikilink_name(self, path: str, old_name: str) -> str:
        name = self.store.members.get(path) or paths.relative(path, self.store.root)
        return name if old_name.endswith(".md") else name.removesuffix(".md")


class CogStore(Store):
    layout = "cog"
    index_name = HOT
    references_type = CogReferences
    is_about_its_repository = False

    def claims(self, name: str) -> bool:
        return name == DOMAINS or name.lower().endswith(".md")

    def role(self, name: str) -> Role:
        file = paths.basename(name)
        if name in (GLACIER_INDEX, LINK_INDEX) or file in (DOMAIN_INDEX, BRIDGE):
            return Role.GENERATED
        role = super().role(name)
        return Role.JOURNAL if role is Role.LIVE and file in _JOURNALS else role

    def link_to(self, path: str, heading: str = "") -> str:
        is_usable = heading and not self.is_generation_five and not set(heading) & set("[]|#`")
        return f"[[{self.references.wikilink_name(path, '')}{f'#{heading}' if is_usable else ''}]]"

    def regenerable(self, path: str) -> list[Span]:
        return self._regenerable.get(path, [])

    @cached_property
    def _regenerable(self) -> dict[str, list[Span]]:
        return {page.path: sorted(self._in_generated_form(page)) for page in self.markdown}

    def _in_generated_form(self, page: Page) -> Iterator[Span]:
        document = page.document
        if is_glacier_file(page):
            yield from glacier_counts(document).values()
        elif page.role is Role.GENERATED:
            yield from stamps(document)
            if paths.basename(page.name) == BRIDGE:
                yield from (span for heading, spans in bridge_items(document) for span in (heading.span, *spans))
            else:
                entries = index_entries(document, is_of_links=page.name == LINK_INDEX)
                yield from (entry.span for entry in entries if entry.is_generated)

    @cached_property
    def is_generation_five(self) -> bool:
        """The redesign, which has no generated indexes."""
        return self.lacks(DOMAINS) and not (self.lacks("facts.md") and self.lacks("events.md"))

    @cached_property
    def domains(self) -> list[Domain]:
        return self._declared_domains() or self._domains_by_folder()

    def _declared_domains(self) -> list[Domain]:
        page = self.page(DOMAINS)
        root = yaml_file(page.document).root if page else None
        listed = as_mapping(root and root.value).get("domains")
        found = {}
        for entry in map(as_mapping, listed if isinstance(listed, list) else ()):
            folder = paths.join("", string_or_empty(entry.get("path") or entry.get("id")))
            if folder and not paths.leaves_root(folder) and not paths.is_within(folder, GLACIER):
                id = string_or_empty(entry.get("id")) or paths.basename(folder)
                found[folder] = Domain(id, folder, string_or_empty(entry.get("label")), entry.get("type") == "work")
        return list(found.values())

    def _domains_by_folder(self) -> list[Domain]:
        names = [page.name for page in self.current if "/" in page.name]
        folders = {paths.parent(name) for name in names if paths.basename(name) in _DOMAIN_FILES}
        holders = paths.folders_of(folders)  # `work/` is no domain if `work/kiln/` is one.
        folders |= {paths.parent(name) for name in names if name.count("/") == 1} - holders
        return [Domain(paths.basename(f), f, is_work=paths.is_within(f, "work")) for f in sorted(folders)]

    def domain_of(self, page: Page) -> Domain:
        """A file outside every domain is treated as if its folder were one."""
        by_folder = {domain.folder: domain for domain in self.domains}
        folder = paths.parent(page.name)
        fallback = Domain(paths.basename(folder) or "general", folder or "general")
        return next((by_folder[above] for above in paths.ancestors(page.name) if above in by_folder), fallback)

    @cached_property
    def meta_folder(self) -> str:
        """`cog-meta`, unless a derivative has renamed it."""
        return next((paths.parent(page.name) for page in self.called(SELF_OBSERVATIONS)), "") or "cog-meta"

    def called(self, *file_names: str) -> list[Page]:
        return [page for page in self.current if paths.basename(page.name) in file_names]

    def unchanged_since(self, page: Page, span: Span) -> date | None:
        """The day on which text last changed in git. None if it is not committed, or there are no ages."""
        lines = page.document[page.document.whole_lines(span)].split("\n")
        days = [self._line_ages.get((page.path, without_trailing_links(line))) for line in lines if line.strip()]
        return max(filter(None, days)) if days and all(days) else None

    @cached_property
    def _line_ages(self) -> dict[tuple[str, str], date]:
        ages = self.project.ages
        return ages.lines([page.path for page in self.called(HOT, ACTIONS)], without_trailing_links) if ages else {}


@schema_violations.register
def _cog_schemas(store: CogStore, page: Page) -> Iterable[Violation]:
    """Cog has one for `domains.yml`, and one for the frontmatter that a glacier file must have."""
    document = page.document
    if page.name == DOMAINS:
        root = yaml_file(document).root
        return violations("cog-domains", root) if root else ()
    if page.role is not Role.ARCHIVE:
        return _malformed_entries(page)
    if not is_glacier_file(page) or store.is_generation_five:
        return ()
    if frontmatter(document) is None:
        return [Violation(*document.line_at(0), "a glacier file needs frontmatter", "frontmatter")]
    return _glacier_violations(document)


def _malformed_entries(page: Page) -> Iterator[Violation]:
    for span, written in unreadable_dates(page.document, paths.basename(page.name)):
        line = page.document.line_at(span.start)
        problem = f"{quote(written)} names no certain day" if written else "the entry does not start with a date"
        yield Violation(*line, f"{problem}; write it as YYYY-MM-DD", written or page.document[line])
