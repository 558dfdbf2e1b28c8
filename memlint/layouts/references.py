"""Where a link, an import or a plain path leads."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from memlint.layouts.store import Page, Store
from memlint.parse.document import Span
from memlint.parse.markdown import Link, links
from memlint.parse.mentions import MAX_PATH_LENGTH, Mention, has_extension, is_placeholder, mentions
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import UNKNOWN, Place, Presence, Tree

_NOT_RELATIVE = regex(r"[A-Za-z][A-Za-z0-9+.-]*+:(?!\d)|[/~\\]|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|app)(?:/|$)")
_STAND_IN = regex(
    r"(?i)(?:(?:wiki|image|img|doc|file|page|repo|pr|issue|source|article)[-_ ]?)?"
    r"(?:url|uri|link|href|path|target|todo|tbd|链接|地址|リンク|enlace|lien|ссылка)(?:s|[-_]?here|[-_]?\d)?"
)
_LINE_SUFFIX = regex(r":\d[\d:-]*+$")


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
    return _LINE_SUFFIX.sub("", unquote(name.partition("?")[0])), unquote(fragment)


def all_links(store: Store, page: Page) -> list[Link]:
    imports = store.project.imports.get(page.path)
    return sorted([*links(page.document), *(link for link, _ in imports)]) if imports else links(page.document)


def resolved_links(store: Store, page: Page) -> list[tuple[Link, Place]]:
    if page.path not in store.resolved_links:
        store.resolved_links[page.path] = [(link, resolve_link(store, page, link)) for link in all_links(store, page)]
    return store.resolved_links[page.path]


def resolve_link(store: Store, page: Page, link: Link) -> Place:
    key = (paths.parent(page.path), link.kind, link.target)
    if key not in store.found_targets:
        place = _resolve_link(store, page, link)
        if not place.is_found or place.path == page.path:  # Such an answer may depend on where the link stands.
            return place
        store.found_targets[key] = place
    return store.found_targets[key]


def _resolve_link(store: Store, page: Page, link: Link) -> Place:
    name, _ = split_target(link)
    if not name:
        return Place(Presence.FOUND, page.path)
    if len(name) > MAX_PATH_LENGTH or (link.kind != "wiki" and _NOT_RELATIVE.match(name)):
        return UNKNOWN
    if link.kind == "wiki":
        place = store.resolve_wikilink(page, name)
        return (
            UNKNOWN if place.is_missing and (is_placeholder(name.rstrip("?")) or _STAND_IN.fullmatch(name)) else place
        )
    tree, folder = store.project.tree, paths.parent(page.path)
    place = tree.locate(paths.join(folder, name))
    if not place.is_missing or link.kind == "import":
        return place
    for spelling in (link.target, f"{name}.md", name.replace("\\", "/")):
        if (other := tree.look_up(paths.join(folder, spelling))).is_found:
            return other
    is_call = "/" not in name and not has_extension(name) and page.document.text[link.start - 1 : link.start].isalnum()
    # `handlers[kind](event)`, `[title](url)`
    is_stand_in = is_call or is_placeholder(name) or _STAND_IN.fullmatch(name)
    if is_stand_in and place.presence is Presence.MISSING and not store.project.history.spelling(place.path):
        return UNKNOWN
    return store.resolve_loose_link(page, name) or place


def candidate_paths(store: Store, page: Page, written: str) -> list[str]:
    """What a plain path may mean, nearest first. Empty for one that does not speak of this tree."""
    if written.startswith(("/", "~")):
        mapped = store.map_absolute(written)
        return [] if mapped is None else [mapped]
    owner = page.path.partition("/.claude/")[0] if "/.claude/" in page.path else ""  # Where the agent was started
    bases = dict.fromkeys((paths.parent(page.path), store.root, owner, ""))
    candidates = (paths.join(base, written) for base in bases)
    return [path for path in candidates if not paths.leaves_root(path)]


def resolve_path(store: Store, page: Page, written: str) -> Place:
    """A plain path, from the file's folder, its store or the root, or as the tail of a deeper path."""
    key = (paths.parent(page.path), written)
    if key not in store.resolved_paths:
        store.resolved_paths[key] = _resolve_path(store, page, written)
    return store.resolved_paths[key]


def _resolve_path(store: Store, page: Page, written: str) -> Place:
    tree = store.project.tree
    places = []
    for path in candidate_paths(store, page, written):
        place = tree.look_up(path)
        if not place.is_missing:
            return place
        places.append(place)
    if not places:
        return UNKNOWN
    if deeper := _with_tail(tree, store, tail_of(written)):
        return Place(Presence.FOUND, deeper[0]) if len(deeper) == 1 else UNKNOWN
    return next((place for place in places if place.presence is Presence.OTHER_CASE), places[-1])


def missing_paths(store: Store, page: Page) -> list[Mention]:
    if page.path not in store.missing_paths:
        store.missing_paths[page.path] = [
            mention
            for mention in mentions(page.document)
            if resolve_path(store, page, mention.path).is_missing and not store.comes_and_goes(mention.path)
        ]
    return store.missing_paths[page.path]


def tail_of(written: str) -> str:
    return paths.join("", written).removeprefix("../" * written.count("../"))


def _with_tail(tree: Tree, store: Store, tail: str) -> list[str]:
    found = paths.with_tail(tree.by_basename, tail)
    return [path for path in found if paths.is_within(path, store.root)] or found


def linked_files(store: Store, page: Page) -> Iterator[Reference]:
    for link, place in resolved_links(store, page):
        if place.presence in (Presence.FOUND, Presence.OTHER_CASE) and place.path != page.path:
            yield Reference(*link.span, place.path)


def mentioned_files(store: Store, page: Page) -> Iterator[Reference]:
    for mention in mentions(page.document):
        place = resolve_path(store, page, mention.path)
        if place.is_found and place.path != page.path:
            yield Reference(*mention.span, place.path)


def referenced_files(store: Store, page: Page) -> list[Reference]:
    return sorted([*linked_files(store, page), *mentioned_files(store, page)])


def name_span(page: Page, link: Link) -> Span:
    """The part of a link's target that names the file."""
    written = page.document.text[link.target_start : link.target_end]
    name = written.partition("#")[0]
    if link.kind != "wiki":
        name = _LINE_SUFFIX.sub("", name.partition("?")[0])
    return Span(link.target_start, link.target_start + len(name.rstrip()))


def spell_target(path: str, folder: str, *, is_import: bool = False, like: str = "") -> str:
    """A relative target that is valid in a link from `folder`, in the manner of the one it replaces."""
    target = paths.relative(path, folder)
    if like.startswith("./") and not target.startswith("../"):
        target = f"./{target}"
    if like.endswith("/"):
        target += "/"
    if is_import:
        return target.replace(" ", "\\ ")
    return re.sub(r"[\s()<>%#?\\|:&]", lambda found: quote(found[0], safe=""), target)


def respell_link(store: Store, page: Page, link: Link, path: str, folder: str) -> str:
    """The name that leads to `path` when the link stands in `folder`."""
    written = page.document[name_span(page, link)]
    if link.kind == "wiki" and not written.startswith(("./", "../")):
        return store.wikilink_name(path, written)
    if link.kind == "wiki":
        target = paths.relative(path, folder)
        target = target if target.startswith("../") else f"./{target}"
        return target if written.endswith(".md") else target.removesuffix(".md")
    return spell_target(path, folder, is_import=link.kind == "import", like=written)


def respell_path(store: Store, page: Page, written: str, old: str, new: str) -> str:
    """A plain path that means `new`, counted from where the written one was."""
    slash = "/" if written.endswith("/") else ""
    name = written.rstrip("/")
    if name.startswith("../"):
        return paths.relative(new, paths.parent(page.path)) + slash
    tail = paths.below(old, store.root) if name.startswith(("/", "~")) else name.removeprefix("./")
    base = old.removesuffix(tail) if old.endswith(tail) else ""
    return (name.removesuffix(tail) + new.removeprefix(base) if new.startswith(base) else new) + slash
