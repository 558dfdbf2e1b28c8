"""Which failing claims a change answers for. It is decided from the two trees, before any history is read."""

from collections.abc import Sequence
from typing import NamedTuple

from memlint.claims.kind import Claim, Kind, Reading
from memlint.model.pages import Page, Role
from memlint.model.store import Project


class Suspect(NamedTuple):
    """A claim that fails, or holds only through a namesake."""

    claim: Claim
    now: Reading
    is_new_text: bool = True
    """False if a base of the comparison had the claim too."""


def introduced(kind: Kind, suspects: Sequence[Suspect], base: Project) -> list[Suspect]:
    """The claims that held better in the base, and those that the change wrote."""
    edited = {suspect.claim.page.path for suspect in suspects if _is_edited(kind, suspect.claim.page.path, base)}
    earlier = _earlier_claims(kind, base, {s.claim.subject for s in suspects if s.claim.page.path in edited})
    unmatched = dict(enumerate(suspects))
    found: dict[int, Suspect] = {}
    for number, suspect in enumerate(suspects):
        if suspect.claim.page.path not in edited:
            del unmatched[number]
            if _is_worse(suspect.now, kind.read(suspect.claim, base.codebase.tree)):
                found[number] = suspect._replace(is_new_text=False)
    # Of two copies, the one whose file and line are as they were is the old one.
    for depth in (3, 2, 1):
        waiting: dict[tuple[str, ...], list[Claim]] = {}
        for claim in earlier:
            waiting.setdefault(_place(claim)[:depth], []).append(claim)
        for number, suspect in list(unmatched.items()):
            if same := waiting.get(_place(suspect.claim)[:depth]):
                del unmatched[number]
                if _is_worse(suspect.now, kind.read(same.pop(), base.codebase.tree)):
                    found[number] = suspect._replace(is_new_text=False)
        earlier = [claim for same in waiting.values() for claim in same]
    return [suspect for _, suspect in sorted((found | unmatched).items())]


def _is_worse(now: Reading, before: Reading) -> bool:
    return bool(before.holds) and not now.holds_within(before.distance)


def _place(claim: Claim) -> tuple[str, ...]:
    document = claim.page.document
    line = document.line_at(claim.span.start)
    text = document.text[max(line.start, claim.span.start - 200) : min(line.end, claim.span.start + 200)]
    return claim.subject, claim.page.path, text.strip()


def _is_edited(kind: Kind, path: str, base: Project) -> bool:
    """Whether a file's text is not the base's, or was not judged there."""
    tree = kind.store.tree
    if base.tree is tree:  # Notes in the user's home stay as they are, and the code around them changes.
        return False
    is_new_to_memory = path in kind.store.members and path not in base.store_of
    return is_new_to_memory or path not in tree.files or tree.blob_id(path) != base.tree.files.get(path)


def _earlier_claims(kind: Kind, base: Project, subjects: set[str]) -> list[Claim]:
    """The base's claims on these subjects, in the files that the change edited or removed."""
    if not subjects:
        return []
    beside = {page.path: (page.name, page.role) for page in kind.pages() if page.path not in kind.store.members}
    judged = beside | {path: (name, store.role(name)) for store in base.stores for path, name in store.members.items()}
    edited = (path for path, (_, role) in judged.items() if role is Role.LIVE and _is_edited(kind, path, base))
    pages = (Page(path, *judged[path], document) for path in edited if (document := base.document(path)))
    return [claim for page in pages for claim in kind.find(page) if claim.subject in subjects]
