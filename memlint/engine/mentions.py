"""The lines of memory that are about a file, a name or a change."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from memlint.claims.kind import Claim
from memlint.claims.kinds import KINDS
from memlint.claims.verdicts import kind_for
from memlint.engine.checker import Checker
from memlint.model.pages import Page
from memlint.model.store import Store
from memlint.parse.code.declarations import agent_tool, can_declare, declarations
from memlint.tree import paths
from memlint.tree.base import Tree


class Hit(NamedTuple):
    page: Page
    offset: int
    target: str


class Targets(NamedTuple):
    files: set[str]
    """Also folders, and files that are gone."""
    declared: set[str]
    """They count only as code, since many are ordinary words."""
    words: set[str]
    """The names that the user gave, which count anywhere."""


def find_mentions(checker: Checker, given: Sequence[str]) -> list[Hit]:
    """One hit for each line, in order. `given` are paths from the working directory, and names."""
    targets, code = Targets(set(), set(), set()), checker.described or checker
    for text in given:
        _add_given(code, text, targets)
    for base in code.bases:
        _add_change(code, base, targets)
    first: dict[tuple[str, int], Hit] = {}
    for store in checker.project.stores:
        for page in store.current:
            for hit in sorted(_hits(store, page, targets), key=lambda hit: hit.offset):
                first.setdefault((page.path, page.document.position(hit.offset)[0]), hit)
    return [first[line] for line in sorted(first)]


def _add_given(checker: Checker, text: str, targets: Targets) -> None:
    codebase = checker.project.codebase
    tree, history = codebase.tree, codebase.history
    from_here = paths.of_location(os.path.realpath(text), os.path.realpath(tree.root))
    path = paths.join("", from_here)
    found = [place.path] if (place := tree.look_up(path)).is_found else [path] if history.spelling(path) else []
    if not found and ("/" in text or "." in text):
        found = paths.with_tail(tree.by_basename, text) or paths.with_tail(history.by_basename, text)
    if not found or (text.isidentifier() and path not in tree.files):  # `kiln` may be a folder and a name.
        targets.words.add(text.removesuffix("()"))
    targets.files.update(found)
    for file in (file for file in tree.files if any(paths.is_within(file, folder) for folder in found)):
        targets.declared.update(_definitions(file, tree.read_or_empty(file) if can_declare(file) else b""))


def _add_change(checker: Checker, base: Tree, targets: Targets) -> None:
    """The changed files that are not memory, and of their names those whose definitions changed."""
    project = checker.project
    for path in base.files.keys() | project.tree.files.keys():
        if project.tree.versions.get(path) == base.files.get(path) or path in project.store_of:
            continue
        old, new = (side.read_or_empty(path).replace(b"\r\n", b"\n") for side in (base, project.tree))
        if old != new or (path in base.files) != (path in project.tree.files):
            targets.files.add(path)
            then, now = _definitions(path, old), _definitions(path, new)
            targets.declared.update(name for name in then.keys() | now.keys() if then.get(name) != now.get(name))


def _definitions(path: str, content: bytes) -> dict[str, str]:
    """The text of each name that a file declares, up to the next declaration."""
    text, found = content.decode("utf-8-sig", "replace"), declarations(path, content)
    if tool := agent_tool(path):
        return {tool: text}
    lines, texts = text.splitlines(), dict.fromkeys((declared.name for declared in found), "")
    for declared, (start, end) in zip(found, pairwise([*(d.line for d in found), len(lines)]), strict=True):
        texts[declared.name] += "\n".join(lines[start : max(end, start + 1)]).strip()
    return texts


def _hits(store: Store, page: Page, targets: Targets) -> Iterator[Hit]:
    document = page.document
    for kind in (kind_for(store, kind_type) for kind_type in KINDS):
        for claim in kind.find(page):
            for path in kind.files_named(claim) if targets.files else ():
                if path != page.path and not targets.files.isdisjoint((path, *paths.ancestors(path))):
                    yield Hit(page, claim.span.start, path)
            if claim.name in targets.declared and not _may_be_any_word(claim):
                yield Hit(page, claim.span.start, claim.name)
    for word in targets.words:
        every = re.finditer(rf"(?<![A-Za-z0-9_]){re.escape(word)}(?![A-Za-z0-9_])", document.text) if word else ()
        yield from (Hit(page, found.start(), word) for found in every)


def _may_be_any_word(claim: Claim) -> bool:
    """A lone word in lower case may as well be a key, a column or a command, unless it is called a tool."""
    text, (start, end) = claim.page.document.text, claim.span
    is_lone = text[start - 1 : start] == text[end : end + 1] == "`"
    return is_lone and claim.name.isalpha() and claim.name.islower() and not getattr(claim.says, "may_be_tool", False)
