"""One session of an agent, as its hook remembers it from one event to the next."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from memlint.engine.homes import is_too_wide
from memlint.engine.ledger import Ledger
from memlint.engine.roots import find_roots
from memlint.engine.workplace import Workplace
from memlint.systems import home_system


class Conversation:
    def __init__(self, ledger: Ledger, *, has_auto_memory: bool) -> None:
        self.ledger, self.has_auto_memory = ledger, has_auto_memory
        saved = ledger.cache.get(ledger.own_key) or {"began": ledger.now, "workplaces": []}
        self.began: float = saved["began"]
        self._watched = [Workplace(**one) for one in saved["workplaces"] if os.path.isdir(one["folder"])]
        """The folder in which it began, and each repository that it has been in since."""
        self._visited: list[Workplace] = []
        """Other folders in which it has just written a file. One can be as large as `/tmp`, so none is watched."""
        self._is_new = not saved["workplaces"]

    def save(self) -> None:
        workplaces = [workplace.as_saved() for workplace in self._watched]
        self.ledger.cache.put(self.ledger.own_key, {"began": self.began, "workplaces": workplaces})
        self.ledger.save()

    @property
    def unchecked(self) -> list[Workplace]:
        return [workplace for workplace in (*self._watched, *self._visited) if workplace.needs_check]

    def look(self, folder: str, written: Sequence[str], *, was_at_work: bool) -> list[str]:
        """Bring each workplace up to date, and return the files that the conversation has changed since the last look.

        `written` are the files that a tool has named. While it was not at work, it can have changed no others.
        """
        here, changed = self.workplace_at(folder), list(written)
        for file in written:
            owners = (one for one in (here, *self._watched) if one.memory and PurePath(file).is_relative_to(one.memory))
            (next(owners, None) or self.workplace_at(os.path.dirname(file))).add_own([file])
        for workplace in self._watched:
            if not workplace.looked:
                missed_the_start = self._is_new and was_at_work and workplace is here
                workplace.begin(self.began, owns_uncommitted_work=missed_the_start)
                workplace.needs_check |= not was_at_work
            changed += workplace.look(self.ledger, was_at_work=was_at_work)
        return changed

    def workplace_at(self, folder: str) -> Workplace:
        (root,) = find_roots([folder], must_exist=False)
        for known in (*self._watched, *self._visited):
            is_around = not (root.git or known.is_too_wide) and PurePath(root.folder).is_relative_to(known.folder)
            if known.folder == root.folder or is_around:
                return known
        project = root.git.main_checkout if root.git else root.folder
        memory = home_system().memory_of(project) if self.has_auto_memory else None
        workplace = Workplace(root.folder, project, memory and os.path.realpath(memory))
        workplace.is_too_wide = root.git.is_bare if root.git else is_too_wide(root.folder)
        # The worktrees of a project share its auto memory, and with it the faults that were there before.
        workplace.known = next((known.known for known in self._watched if known.project == project), [])
        (self._watched if root.git or not self._watched else self._visited).append(workplace)
        return workplace
