"""The faults that a conversation answers for: those that are new since the last check, and that its changes made."""

import os
from collections.abc import Iterable, Set
from typing import NamedTuple

from memlint.cache import digest
from memlint.engine.agents.working_folder import WorkingFolder
from memlint.engine.compare import mark_non_blocking
from memlint.engine.folding import folded
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.model.findings import Finding
from memlint.model.rule import NOTICE, Blocks, Standing
from memlint.tree import paths
from memlint.tree.base import Tree


class Mark(NamedTuple):
    """What is kept of a fault from one check to the next. It holds no text of a note."""

    what: str
    path: str
    line: str
    has_subject: bool


def is_for_the_agent(finding: Finding) -> bool:
    """An agent can judge a claim that fails, even where memlint is in doubt."""
    return finding.severity is not NOTICE or finding.fault.standing is not None


def accept_present_faults(session: Session, place: WorkingFolder, time: float) -> None:
    """Make the faults that are there now the old ones for the next check."""
    _, place.vanished = _match(_old_marks(place), session)
    place.settle(time, str(session.request.today), list(_marks(session).values()))


def caused(session: Session, place: WorkingFolder, own: Set[str]) -> list[Finding]:
    """What the changes to some files have broken in a folder.

    If nothing else has happened since the last check, that is all that is new. Otherwise it is what goes away when
    those files are taken back.
    """
    new, _ = _match(_old_marks(place), session)
    found = {finding for finding in new if _may_be_laid_to(own, finding)}
    is_alone = own == set(place.own_files) and not place.was_changed_by_others
    is_all_own = is_alone and place.checked_on == str(session.request.today)
    for base in (place.bases or [""]) if found else ():
        try:
            with Session(session.request, library=session.library, buffers=_taken_back(own, base, session)) as without:
                _excuse_what_came_to_light(found, session, without)
                if not is_all_own:
                    found &= _match(_marks(without).values(), session)[0]
        except MemlintError:  # The change has mended the config, so every fault is seen for the first time.
            return []
    told = []
    for checker in session.checkers:
        if checker.root.git and not place.git:  # A repository inside a plain folder is watched on its own.
            continue
        told += folded([one for one in checker.all_findings if one in found and one.is_caused], checker.selection)
    return told


def _location_of(finding: Finding) -> str:
    return os.path.normpath(os.path.join(os.path.realpath(finding.store.project.root.folder), finding.fault.path))


def _may_be_laid_to(own: Set[str], finding: Finding) -> bool:
    """Only the one who has just written a claim that never held can tell what it was meant to say."""
    if finding.fault.standing is Standing.UNPROVEN:
        return _location_of(finding) in own
    return bool(own) and finding.rule.blocks is not Blocks.NEVER


def _marks(session: Session) -> dict[Finding, Mark]:
    return {finding: _mark(finding) for finding in session.all_findings() if is_for_the_agent(finding)}


def _old_marks(place: WorkingFolder) -> list[Mark]:
    return [Mark(*mark) for mark in (*place.known, *place.vanished)]


def _mark(finding: Finding) -> Mark:
    is_unproven = finding.fault.standing is Standing.UNPROVEN
    what = digest((finding.rule.id, finding.severity.value, finding.masked_subject, is_unproven))
    return Mark(what, finding.path, digest(finding.redacted(finding.line_text)), bool(finding.fault.subject))


def _match(old: Iterable[Mark], session: Session) -> tuple[set[Finding], list[Mark]]:
    """The findings and the old faults that are left when each old fault has accounted for one finding.

    It looks for one on the same line, then in the same file, and then anywhere.
    """

    new, left = _marks(session), list(old)
    for fields_alike in (3, 2, 1):
        waiting: dict[tuple[object, ...], list[Mark]] = {}
        for mark in left:
            key = mark if fields_alike == 1 and _is_bound_to_its_file(mark, session) else mark[:fields_alike]
            waiting.setdefault(key, []).append(mark)
        for finding, mark in list(new.items()):
            if same := waiting.get(mark[:fields_alike]):
                same.pop()
                del new[finding]
        left = [mark for same in waiting.values() for mark in same]
    return set(new), left


def _is_bound_to_its_file(mark: Mark, session: Session) -> bool:
    """A fault of a file as such, like its encoding, moves only with the file."""
    return not mark.has_subject and os.path.lexists(os.path.join(session.top, mark.path))


def _taken_back(files: Iterable[str], base: str, session: Session) -> dict[str, bytes | None]:
    """Each file as a commit has it. One that git does not have is taken out, or put back empty if it was removed."""
    log = session.checkers[0].log
    tree = log.tree(base) if log and base else None
    buffers: dict[str, bytes | None] = {}
    for file in files:
        content = _content(tree, file) if tree else None
        buffers[file] = b"" if content is None and not os.path.lexists(file) else content
    return buffers


def _content(tree: Tree, location: str) -> bytes | None:
    path = paths.of_location(location, tree.root)
    return tree.read_or_empty(path) if path in tree.files else None


def _excuse_what_came_to_light(found: Iterable[Finding], session: Session, without: Session) -> None:
    """As at a commit, mending a file is not blamed for the faults that it hid. Only git knows what a file was."""
    now, before = session.checkers[0], without.checkers[0]
    if now.root.git:
        in_git = [f for f in found if f.store.project is now.project and now.is_comparable(f.fault.path)]
        mark_non_blocking(in_git, before.project, before.all_findings, {})
