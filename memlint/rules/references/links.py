"""Links, wiki-links and imports that lead nowhere."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from memlint.model.changes import SAFE, Fix
from memlint.model.loading.terms import When
from memlint.model.pages import Page, Role
from memlint.model.references import split_target
from memlint.model.rule import (
    ERROR,
    LISTING,
    NOTICE,
    RENAMES,
    TARGETS,
    WARNING,
    Blocks,
    Fault,
    Related,
    advice,
    example,
    rule,
)
from memlint.model.spelling import name_span, respell_link
from memlint.model.store import Store
from memlint.model.writing import safe_edit
from memlint.parse.anchors import has_fragment, has_title
from memlint.parse.claims.tense import Tense, tense_of_place
from memlint.parse.markdown import Link
from memlint.parse.quoting import quote
from memlint.patterns import regex
from memlint.tree import paths
from memlint.tree.base import Place, Presence

_NOUNS = {"image": "image", "import": "import"}
_VIEWER_FRAGMENT = regex(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$|:~:|readme$")


@rule(
    "dead-link",
    ERROR,
    fixes=(SAFE,),
    reads=LISTING | TARGETS | RENAMES,
    blocks=Blocks.IF_NOT_IN_OLD_JOURNAL,
    drawn_as="dead",
)
@advice("Point the link at the file's present name, or remove it.")
@example(
    bad={"CLAUDE.md": "Read [the guide](docs/Guide.md).\n", "docs/guide.md": "Fire slowly.\n"},
    good={"CLAUDE.md": "Read [the guide](docs/guide.md).\n"},
)
def dead_link(store: Store) -> Iterator[Fault]:
    """A link, image or import names a file that does not exist.

    The agent follows it, finds nothing and carries on without what the author meant it to know. A name in the wrong
    letter case counts, because it fails on Linux. URLs, absolute targets, placeholders and paths that git ignores are
    not judged. `@name` is an import only in the instruction files that have imports and in what they import, and only
    if it resolves, starts with `./` or `../`, or ends in a file extension. In a skill, a subagent or a command, a link
    may start at the project, and one that never worked is a notice. So is an import, written from the root, of a file
    that loads anyway. The fix corrects the case or follows a git rename.
    """
    for page in (*store.current, *store.surroundings.indexes):
        for link, place in store.references.links(page):
            if place.is_missing and link.kind != "wiki":
                was_right = store.project.history.spelling(place.path) is not None
                fault = _tempered(page, link, _dead_link(store, page, link, place), was_right)
                is_proven = was_right or place.presence is Presence.OTHER_CASE
                if is_proven or not (link.kind == "import" and _may_be_no_import(store, page, link)):
                    is_harmless = store.gives_examples(page) or _is_loaded_anyway(store, link)
                    yield fault._replace(severity=NOTICE) if is_harmless and not is_proven else fault


def _is_loaded_anyway(store: Store, link: Link) -> bool:
    """An import that is written from the root, of a file that every session has."""
    loads = store.project.loading.of(paths.join("", link.target)) if link.kind == "import" else ()
    return any(load.when is When.START for load in loads)


def _may_be_no_import(store: Store, page: Page, link: Link) -> bool:
    """A file that is written for other clients may have `@scope/file.js` in its prose."""
    readers = [load for load in store.project.loading.of(page.path) if load.kind.imports]
    return bool(readers) and all(load.kind.is_fallback for load in readers) and not link.target.startswith(".")


def _tempered(page: Page, link: Link, fault: Fault, was_right: bool) -> Fault:
    """A link in a record that once led somewhere is a notice. Its fix stays, since a link is there to be followed."""
    is_past = was_right and link.kind != "import" and page.role is Role.LIVE
    is_past = is_past and tense_of_place(page.name, page.document, link.span) is not Tense.PRESENT
    return fault._replace(severity=NOTICE) if is_past else fault


def _dead_link(store: Store, page: Page, link: Link, place: Place) -> Fault:
    name, _ = split_target(link)
    history = store.project.history
    message = f"{_NOUNS.get(link.kind, 'link target')} {quote(name)} does not exist"
    if place.presence is Presence.OTHER_CASE:
        new: str | None = place.path
        message += f"; the file is spelled {quote(new)}"
    elif (old := history.spelling(place.path)) and (new := history.new_home(old)):
        message += f"; it moved to {quote(new)}"
    else:
        new = None
        if paths.parent(page.path) and (from_root := store.tree.look_up(paths.join("", name))).is_found:
            message += f"; from this file it is {quote(paths.relative(from_root.path, paths.parent(page.path)))}"
    return Fault(
        page.path,
        link.span,
        message,
        name,
        _repoint(store, page, link, new),
        related=_points_to(new),
        missing=history.spelling(place.path) or "",
    )


@rule("dead-anchor", WARNING, reads=LISTING | TARGETS | RENAMES, blocks=Blocks.IF_NOT_IN_OLD_JOURNAL)
@advice("Name a heading that the target has, or drop the fragment.")
@example(
    bad={"CLAUDE.md": "See [set-up](guide.md#install).\n", "guide.md": "# Set-up\n"},
    good={"CLAUDE.md": "See [set-up](guide.md#set-up).\n"},
)
def dead_anchor(store: Store) -> Iterator[Fault]:
    """A link's fragment matches no heading or anchor in its target.

    The section was renamed or removed, so the link no longer says where to look. A Markdown link takes GitHub's slugs
    and HTML anchors. A wiki-link takes the heading's text, with or without a closing remark in parentheses.
    """
    for page in store.current:
        for link, place in store.references.links(page):
            name, fragment = split_target(link) if "#" in link.target else ("", "")
            if (
                not (fragment and place.is_found)
                or store.project.is_excluded(place.path)
                or _VIEWER_FRAGMENT.match(fragment)
            ):
                continue
            target = store.project.document(place.path) if place.path.lower().endswith(".md") else None
            by_title = link.kind == "wiki" or " " in fragment or store.references.links_as_in_a_wiki
            if target is None or (has_title if by_title else has_fragment)(target, fragment):
                continue
            if name or link.kind != "wiki" or store.references.has_wikilinks:
                message = f"{quote('#' + fragment)} matches no heading in {quote(name) if name else 'this file'}"
                related = _points_to(name and place.path)
                fault = Fault(page.path, link.span, message, f"{name}#{fragment}", related=related)
                yield _tempered(page, link, fault, was_right=bool(name))


@rule(
    "dead-wikilink",
    WARNING,
    fixes=(SAFE,),
    reads=LISTING | TARGETS | RENAMES,
    blocks=Blocks.IF_NOT_IN_OLD_JOURNAL,
    drawn_as="dead",
)
@advice("Link to a note that exists, or write the missing one.")
@example(
    bad={"memory-bank/kiln.md": "See [[glases]].\n", "memory-bank/glazes.md": "Celadon.\n"},
    good={"memory-bank/kiln.md": "See [[glazes]].\n"},
)
def dead_wikilink(store: Store) -> Iterator[Fault]:
    """A wiki-link resolves to nothing.

    Each layout resolves links its own way. Where an agent may link to a note that it has yet to write, the finding is
    a notice. Instruction files have no wiki-links. The fix follows a git rename.
    """
    history = store.project.history
    severity = NOTICE if store.references.may_link_ahead else None
    for page in store.current:
        for link, place in store.references.links(page):
            if link.kind != "wiki" or not place.is_missing:
                continue
            name, _ = split_target(link)
            homes = {history.new_home(old) for old in store.references.former_wikilink_targets(page, name)}
            if place.presence is Presence.OTHER_CASE:
                homes = {place.path}
            new = homes.pop() if len(homes) == 1 else None
            message = f"wiki-link {quote(name)} leads to no note" + (f"; it is now {quote(new)}" if new else "")
            can_be_linked = not severity or new in store.members
            fix = _repoint(store, page, link, new) if can_be_linked else None
            yield _tempered(page, link, Fault(page.path, link.span, message, name, fix, severity), bool(homes))


def _repoint(store: Store, page: Page, link: Link, new: str | None) -> Fix | None:
    if new is None:
        return None
    text = respell_link(store, page, link, new, paths.parent(page.path))
    return safe_edit(page, name_span(page, link), text, f"point the link at {quote(text)}")


def _points_to(path: str | None) -> tuple[Related, ...]:
    return (Related(path, None, "the target"),) if path else ()


@rule("import-depth", WARNING, reads=LISTING)
@advice("Import the file from nearer the root, or remove the import that closes the loop.")
@example(
    bad={"CLAUDE.md": "@style.md\n", "style.md": "Plain words.\n@CLAUDE.md\n"}, good={"style.md": "Plain words.\n"}
)
def import_depth(store: Store, *, max_hops: int = 4) -> Iterator[Fault]:
    """An import closes a cycle, or is further from its root file than the agent follows.

    Claude Code follows four hops and Gemini CLI five; setting `max-hops` replaces both. A file beyond the last hop is
    never loaded, and nothing says so. A file that a shorter chain also reaches is loaded, and is not reported.
    """
    loading = store.project.loading
    is_set = "max_hops" in store.project.config.options("import-depth")
    faults: dict[tuple[str, int], Fault] = {}
    for root in loading.direct if not loading.imports.by_file.keys().isdisjoint(store.members) else ():
        if (syntax := root.client.syntax) and root.kind.imports and root.when is not When.NEVER:
            edges = cache(partial(loading.imports.loaded, syntax=syntax))
            for path, link, message in _dead_ends(root.path, edges, max_hops if is_set else syntax.hops):
                faults.setdefault((path, link.start), Fault(path, link.span, message, link.target))
    return (fault for fault in faults.values() if fault.path in store.members)


Edges = Callable[[str], list[tuple[Link, str]]]


def _dead_ends(root: str, edges: Edges, hops: int) -> Iterator[tuple[str, Link, str]]:
    depths, waiting = {root: 0}, [root]
    for number, path in enumerate(waiting):  # The list grows on the way.
        for link, target in edges(path):
            if target in depths:
                # Of the imports that form a cycle, the one that leads back to a file that was loaded earlier.
                if waiting.index(target) <= number and _leads_to(target, path, edges):
                    yield path, link, f"import {quote(link.target)} closes a cycle"
            elif depths[path] >= hops:
                yield path, link, f"import {quote(link.target)} is over {hops} hops from {quote(root)} and never loads"
            else:
                depths[target] = depths[path] + 1
                waiting.append(target)


def _leads_to(start: str, goal: str, edges: Edges) -> bool:
    reached, seen = [start], {start}
    for path in reached:
        new = {target for _, target in edges(path)} - seen
        seen |= new
        reached += new
    return goal in seen
