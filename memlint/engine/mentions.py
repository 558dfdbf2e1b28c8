"""The lines of memory that are about a file, a name or a change."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from memlint.claims.kind import Claim
from memlint.claims.kinds import KINDS
from memlint.claims.verdicts import kind_for
from memlint.engine.checker import Checker
from memlint.model.pages import Page, Role
from memlint.model.store import Store
from memlint.parse.code.declarations import agent_tool, can_declare, declarations
from memlint.tree import paths
from memlint.tree.base import Tree

WEIGHT_IF_NEW = 0.25
WEIGHT_OF_A_PLAIN_WORD = 0.1


class Hit(NamedTuple):
    page: Page
    offset: int
    target: str
    changed: float = 1.0
    """The share of the target's lines that changed. What the user named counts in full."""
    likelihood: float = 1.0
    """That the note means this target, and no namesake."""

    @property
    def line(self) -> int:
        return self.page.document.position(self.offset)[0]


class Note(NamedTuple):
    """A note that mentions some of the targets."""

    page: Page
    hits: list[Hit]
    """The first of each line, in order."""
    cited: list[Hit]
    """One for each target, the weightiest first."""
    score: float


class Targets(NamedTuple):
    files: dict[str, float]
    """Also folders, and files that are gone. Each has the share of it that changed."""
    declared: dict[str, float]
    """They count only as code, since many are ordinary words."""
    words: set[str]
    """The names that the user gave, which count anywhere."""
    added: set[str]
    """The files and names that the change brought."""


def find_mentions(checker: Checker, given: Sequence[str]) -> list[Note]:
    """In the order of their paths. `given` are paths from the working directory, and names."""
    targets, code = Targets({}, {}, set(), set()), checker.described or checker
    for base in code.bases:
        _add_change(code, base, targets)
    for text in given:
        _add_given(code, text, targets)
    pages = sorted(
        ((store, page) for store in checker.project.stores for page in store.current), key=lambda at: at[1].path
    )
    found = ((page, sorted(_hits(store, page, targets), key=lambda hit: hit.offset)) for store, page in pages)
    return [_note(checker, page, hits, targets.added) for page, hits in found if hits]


def by_need(note: Note) -> tuple[bool, float]:
    """Sorts the notes that most need rereading to the front. A journal was only ever true of its day."""
    return note.page.role is not Role.LIVE, -note.score


def _note(checker: Checker, page: Page, hits: Sequence[Hit], added: set[str]) -> Note:
    """Each target adds the root of its changed share, since one changed line can change what it does.

    A line that was written during the change probably knows of it, and counts less. So does a target that is new.
    """
    earlier = _earlier_lines(checker, page.path)
    first: dict[int, Hit] = {}
    weights: dict[str, tuple[float, Hit]] = {}
    for hit in hits:
        first.setdefault(hit.line, hit)
        is_new = earlier is not None and page.document[page.document.line_at(hit.offset)].strip() not in earlier
        weight = sqrt(hit.changed) * hit.likelihood * (WEIGHT_IF_NEW if is_new or hit.target in added else 1)
        if hit.target not in weights or weight > weights[hit.target][0]:
            weights[hit.target] = weight, hit
    ranked = sorted(weights.values(), key=lambda pair: -pair[0])
    return Note(page, list(first.values()), [hit for _, hit in ranked], sum(weight for weight, _ in ranked))


def _earlier_lines(checker: Checker, path: str) -> set[str] | None:
    """Those of a note before the change. None if git has no earlier versions to tell."""
    if not (checker.bases and checker.log and checker.is_comparable(path)):
        return None
    base = checker.bases[0]
    if path not in base.files:
        path = next((old for old, new in checker.log.renames_since(base, checker.tree).items() if new == path), path)
    return set(_lines(_text(base.read_or_empty(path))))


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
    targets.files.update(dict.fromkeys(found, 1.0))
    for file in (file for file in tree.files if any(paths.is_within(file, folder) for folder in found)):
        declared = _definitions(file, tree.read_or_empty(file) if can_declare(file) else b"")
        targets.declared.update(dict.fromkeys(declared, 1.0))


def _add_change(checker: Checker, base: Tree, targets: Targets) -> None:
    """The changed files that are not memory, and the names whose definitions did more than move."""
    project, tree = checker.project, checker.project.tree
    renames = checker.log.renames_since(base, tree) if checker.log else {}
    sources = {new: old for old, new in renames.items()}
    then, now = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for path in base.files.keys() | tree.files.keys():
        if tree.versions.get(path) == base.files.get(path) or path in project.store_of:
            continue
        old, new = (side.read_or_empty(path).replace(b"\r\n", b"\n") for side in (base, tree))
        if old != new or (path in base.files) != (path in tree.files):
            before = base.read_or_empty(sources[path]) if path in sources else old
            after = tree.read_or_empty(renames[path]) if path in renames else new
            targets.files[path] = _changed_share(_text(before), _text(after))
            if path not in base.files:
                targets.added.add(path)
            for definitions, content in ((then, old), (now, new)):
                for name, text in _definitions(path, content).items():
                    definitions[name].append(text)
    targets.added.update(now.keys() - then.keys())
    for name in then.keys() | now.keys():
        was, became = ("\n".join(sorted(definitions[name])) for definitions in (then, now))
        if was != became:
            targets.declared[name] = _changed_share(was, became)


def _changed_share(old: str, new: str) -> float:
    """Of the lines of the longer text. Lines that only changed their order count as one."""
    before, after = Counter(_lines(old)), Counter(_lines(new))
    changed = max((before - after).total(), (after - before).total(), _lines(old) != _lines(new))
    return changed / max(before.total(), after.total(), 1)


def _lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.splitlines())))


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def _definitions(path: str, content: bytes) -> dict[str, str]:
    """The text of each name that a file declares, up to the next declaration."""
    text, found = _text(content), declarations(path, content)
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
            yield from _file_hits(claim, kind.files_named(claim) if targets.files else (), targets)
            if claim.name in targets.declared and not _may_be_any_word(claim):
                is_plain = _is_a_plain_word(claim) and not document.text.startswith("(", claim.span.end)
                likelihood = WEIGHT_OF_A_PLAIN_WORD if is_plain else 1
                yield Hit(page, claim.span.start, claim.name, targets.declared[claim.name], likelihood)
    for word in targets.words:
        every = re.finditer(rf"(?<![A-Za-z0-9_]){re.escape(word)}(?![A-Za-z0-9_])", document.text) if word else ()
        yield from (Hit(page, found.start(), word) for found in every)


def _file_hits(claim: Claim, files: Sequence[str], targets: Targets) -> Iterator[Hit]:
    """A name that fits several files is as likely to mean each."""
    for path in files:
        shares = [targets.files[one] for one in (path, *paths.ancestors(path)) if one in targets.files]
        if shares and path != claim.page.path:
            yield Hit(claim.page, claim.span.start, path, max(shares), 1 / len(files))


def _may_be_any_word(claim: Claim) -> bool:
    """A lone word in lower case may as well be a key, a column or a command, unless it is called a tool."""
    text, (start, end) = claim.page.document.text, claim.span
    is_lone = text[start - 1 : start] == text[end : end + 1] == "`"
    return is_lone and _is_a_plain_word(claim)


def _is_a_plain_word(claim: Claim) -> bool:
    return claim.name.isalpha() and claim.name.islower() and not getattr(claim.says, "may_be_tool", False)
