"""Where a link, an import or a plain path leads."""

import os
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import unquote

from memlint.model.loading.loads import Loading
from memlint.model.pages import Page, Pages, Role
from memlint.model.wikilinks import WikiLinks
from memlint.parse.markdown import Link, links
from memlint.parse.plain_paths import MAX_PATH_LENGTH, has_extension, is_placeholder, is_sample_link, mentions
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place, Presence, Snapshot

_IN_TOOL_FOLDER = regex(r"(.*?)/\.[^/]+/")
_NOT_RELATIVE = regex(
    r"[A-Za-z][A-Za-z0-9+.-]*+:(?!\d)|[a-z]++:|[/~\\]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$)"
)
_STAND_IN = regex(
    r"(?i)(?:(?:wiki|image|img|doc|file|page|repo|pr|issue|source|article)[-_ ]?)?"
    r"(?:url|uri|link|href|path|target|todo|tbd|链接|地址|リンク|enlace|lien|ссылка)(?:s|[-_]?here|[-_]?\d)?"
)
LINE_SUFFIX = regex(r":\d[\d:-]*+$")
OWN_PACKAGE, FROM_ROOT, NEAR_TAIL, FAR_TAIL = range(4)
"""How far from its note a plain path resolves: as it is written, or as the tail of a deeper path."""


class Reference(NamedTuple):
    start: int
    end: int
    path: str


def split_target(link: Link) -> tuple[str, str]:
    """The name and the fragment."""
    name, _, fragment = link.target.partition("#")
    if link.kind == "wiki":
        return name.strip(), fragment.strip()
    if link.kind == "import":
        return name, ""
    return LINE_SUFFIX.sub("", unquote(name.partition("?")[0])), unquote(fragment)


def _is_an_address(link: Link, name: str) -> bool:
    """Whether a target is a URL or absolute. `tel:5550100` is one, and `kiln.py:12` and `Makefile:12` are not."""
    return bool(_NOT_RELATIVE.match(link.target) or _NOT_RELATIVE.match(name))


def tail_of(written: str) -> str:
    return paths.join("", written).removeprefix("../" * written.count("../"))


class References(WikiLinks):
    """Those of one store. Links lead into the tree that it lives in, and plain paths into the one that it describes."""

    links_as_in_a_wiki = False
    """Whether a Markdown link may name a note and a heading as a wiki-link does."""

    def __init__(self, store: Pages, loading: Loading) -> None:
        super().__init__(store)
        self.loading = loading
        self._is_apart = store.codebase.tree is not store.tree
        self._found_targets: dict[tuple[str, str, str], Place] = {}
        self._nearest: dict[tuple[str, str, str, Snapshot], tuple[int, list[Place]]] = {}
        self._links: dict[str, list[tuple[Link, Place]]] = {}
        self._packages: dict[str, str] = {}

    def map_absolute(self, path: str) -> str | None:
        """The place in the tree that an absolute or `~/` path stands for."""
        top = PurePath(self.store.codebase.tree.root).as_posix() if self._is_apart else None
        full = PurePath(os.path.expanduser(path)).as_posix() if top and path.startswith(("/", "~/")) else ""
        return paths.below(full, top) if top and paths.is_within(full, top) else None

    def is_transient(self, written: str) -> bool:
        """Whether a path names a file that the memory system itself creates and removes."""
        return False

    def more_links(self, page: Page) -> Sequence[Link]:
        """Links that only this system has."""
        return ()

    def own_spelling(self, link: Link, path: str) -> str | None:
        """How one of `more_links` names a file, if not as a Markdown link or a wiki-link does."""
        return None

    def links(self, page: Page) -> list[tuple[Link, Place]]:
        """The page's links and imports, in the order of the text."""
        if page.path not in self._links:
            imports = [link for link, _ in self.loading.imports.of(page.path)]
            imports += self.more_links(page)
            every = sorted([*links(page.document), *imports]) if imports else links(page.document)
            self._links[page.path] = [(link, self.resolve_link(page, link)) for link in every]
        return self._links[page.path]

    def resolve_link(self, page: Page, link: Link) -> Place:
        key = (paths.parent(page.path), link.kind, link.target)
        if key not in self._found_targets:
            place = self._resolve_link(page, link)
            if not place.is_found or place.path == page.path:  # Such an answer may depend on where the link stands.
                return place
            self._found_targets[key] = place
        return self._found_targets[key]

    def _resolve_link(self, page: Page, link: Link) -> Place:
        name, _ = split_target(link)
        if not name:
            return Place(Presence.FOUND, page.path)
        if len(name) > MAX_PATH_LENGTH or (link.kind != "wiki" and _is_an_address(link, name)):
            return UNKNOWN
        if link.kind == "wiki":
            place = self.resolve_wikilink(page, name) if self.has_wikilinks else UNKNOWN
            is_stand_in = place.is_missing and (is_placeholder(name.rstrip("?")) or _STAND_IN.fullmatch(name))
            return UNKNOWN if is_stand_in else place
        tree, folder = self.store.tree, paths.parent(page.path)
        place = tree.locate(paths.join(folder, name))
        if not place.is_missing or link.kind == "import":
            return place
        for spelling in (link.target, f"{name}.md", name.replace("\\", "/")):
            if (other := tree.look_up(paths.join(folder, spelling))).is_found:
                return other
        # `handlers[kind](event)`, `[title](url)`
        follows_word = page.document.text[link.start - 1 : link.start].isalnum()
        is_sample = (
            (follows_word and "/" not in name and not has_extension(name))
            or is_placeholder(name)
            or _STAND_IN.fullmatch(name)
            or is_sample_link(page.document[link.span], name)
        )
        if is_sample and place.presence is Presence.MISSING and not self.store.project.history.spelling(place.path):
            return UNKNOWN
        if self._is_apart and not self.store.codebase.tree.locate(paths.join("", name)).is_missing:
            return UNKNOWN  # An agent works in the project, and will look there.
        loose = self.resolve_wikilink(page, name) if self.links_as_in_a_wiki else place
        return loose if loose.is_found else place

    def package_of(self, page: Page) -> str:
        """The folder in which an agent works with a note: the one above its hidden folder, or above its store."""
        if self._is_apart:
            return ""
        if page.path not in self._packages:
            homes = (load.home for load in self.loading.of(page.path) if load.home is not None)
            hidden = _IN_TOOL_FOLDER.match(f"/{page.path}")
            self._packages[page.path] = hidden[1].lstrip("/") if hidden else next(homes, paths.parent(self.store.root))
        return self._packages[page.path]

    def bases(self, page: Page) -> list[str]:
        """The folders from which a plain path may start, nearest first. The root is always the last."""
        own = (paths.parent(page.path), self.store.root, self.package_of(page))
        return [*dict.fromkeys(filter(None, own)), ""]

    def candidate_paths(self, page: Page, written: str) -> list[str]:
        """What a plain path may mean, nearest first. Empty for one that does not speak of this tree."""
        if written.startswith(("/", "~")):
            mapped = self.map_absolute(written)
            return [] if mapped is None else [mapped]
        candidates = (paths.join(base, written) for base in self.bases(page))
        return [path for path in candidates if not paths.leaves_root(path)]

    def nearest(self, page: Page, written: str, tree: Snapshot) -> tuple[int, list[Place]]:
        """How far from its note a plain path resolves in some tree, and to what. There is at least one place."""
        key = paths.parent(page.path), self.package_of(page), written, tree
        if key not in self._nearest:
            self._nearest[key] = self._search(page, written, tree)
        return self._nearest[key]

    def _search(self, page: Page, written: str, tree: Snapshot) -> tuple[int, list[Place]]:
        if self._is_apart and (note := self.store.tree.look_up(paths.join(paths.parent(page.path), written))).is_found:
            return OWN_PACKAGE, [note]
        places = []
        for path in self.candidate_paths(page, written):
            place = tree.look_up(path)
            if not place.is_missing:
                is_outside = self.package_of(page) and path == paths.join("", written)
                return FROM_ROOT if is_outside and place.is_found else OWN_PACKAGE, [place]
            places.append(place)
        if not places:
            return OWN_PACKAGE, [UNKNOWN]
        if found := sorted(tree.ending_in(tail_of(written))):
            near = self.near_ones(page, found)
            return NEAR_TAIL if near else FAR_TAIL, [Place(Presence.FOUND, path) for path in near or found]
        return OWN_PACKAGE, [next((place for place in places if place.presence is Presence.OTHER_CASE), places[-1])]

    def near_ones(self, page: Page, files: Sequence[str]) -> list[str]:
        """Those in the note's store, or else those in its package, if that is not the whole repository."""
        folders = filter(None, (self.store.root, self.package_of(page)))
        groups = ([path for path in files if paths.is_within(path, folder)] for folder in folders)
        return next(filter(None, groups), [])

    def resolve_path(self, page: Page, written: str) -> Place:
        """Where a plain path leads now. A tail of several files leads to none of them."""
        _, places = self.nearest(page, written, self.store.codebase.tree)
        return places[0] if len(places) == 1 else UNKNOWN

    def linked_files(self, page: Page) -> Iterator[Reference]:
        for link, place in self.links(page):
            if place.presence in (Presence.FOUND, Presence.OTHER_CASE) and place.path != page.path:
                yield Reference(*link.span, place.path)

    def files(self, page: Page) -> list[Reference]:
        """The other files that a page links to or names, in order."""
        named = ((mention, self.resolve_path(page, mention.path)) for mention in mentions(page.document))
        found = (Reference(*m.span, place.path) for m, place in named if place.is_found and place.path != page.path)
        return sorted([*self.linked_files(page), *found])

    def edges(self) -> dict[str, set[str]]:
        """The files that each file refers to. Generated indexes are left out, since they link to everything."""
        judged = (page for page in self.store.markdown if page.role is not Role.GENERATED)
        empty: dict[str, set[str]] = {path: set() for path in self.store.members}
        return empty | {page.path: {reference.path for reference in self.files(page)} for page in judged}
