"""One session of an agent, as its hook remembers it from one event to the next."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from memlint.engine.agents.shared_record import SharedRecord
from memlint.engine.agents.working_folder import WorkingFolder
from memlint.engine.homes import is_too_wide
from memlint.engine.roots import find_roots
from memlint.systems import home_system


class Conversation:
    def __init__(self, record: SharedRecord, *, has_auto_memory: bool) -> None:
        self.record, self.has_auto_memory = record, has_auto_memory
        saved = record.cache.get(record.own_key) or {"began": record.now, "places": []}
        self.began: float = saved["began"]
        self._watched = [WorkingFolder(**one) for one in saved["places"] if os.path.isdir(one["folder"])]
        """The folder in which it began, and each repository that it has been in since."""
        self._visited: list[WorkingFolder] = []
        """Other folders in which it has just written a file. One can be as large as `/tmp`, so none is watched."""
        self._is_new = not saved["places"]

    def save(self) -> None:
        places = [place.as_saved() for place in self._watched]
        self.record.cache.put(self.record.own_key, {"began": self.began, "places": places})
        self.record.save()

    @property
    def unchecked(self) -> list[WorkingFolder]:
        return [place for place in (*self._watched, *self._visited) if place.needs_check]

    def look(self, folder: str, written: Sequence[str], *, was_at_work: bool) -> list[str]:
        """Bring each folder up to date, and return the files that the conversation has changed since the last look.

        `written` are the files that a tool has named. While it was not at work, it can have changed no others.
        """
        here, changed = self.place_at(folder), list(written)
        for file in written:
            owners = (one for one in (here, *self._watched) if one.memory and PurePath(file).is_relative_to(one.memory))
            (next(owners, None) or self.place_at(os.path.dirname(file))).add_own([file])
        for place in self._watched:
            if not place.looked:
                missed_the_start = self._is_new and was_at_work and place is here
                place.begin(self.began, owns_uncommitted_work=missed_the_start)
                place.needs_check |= not was_at_work
        for place in self._watched if was_at_work else ():
            self._add_own_commits(place)
        for place in self._watched:
            changed += place.look(self.record, was_at_work=was_at_work)
        return changed

    def _add_own_commits(self, place: WorkingFolder) -> None:
        """A commit that it made in one worktree stays its own when it is merged into another."""
        commits = place.new_commits()
        for checkout in self._watched:
            if checkout.project == place.project:
                checkout.own_commits |= commits

    def end_turn(self) -> None:
        for place in self._watched:
            place.vanished = []

    def place_at(self, folder: str) -> WorkingFolder:
        (root,) = find_roots([folder], must_exist=False)
        for known in (*self._watched, *self._visited):
            is_around = not (root.git or known.is_too_wide) and PurePath(root.folder).is_relative_to(known.folder)
            if known.folder == root.folder or is_around:
                return known
        project = root.git.main_checkout if root.git else root.folder
        memory = home_system().memory_of(project) if self.has_auto_memory else None
        place = WorkingFolder(root.folder, project, memory and os.path.realpath(memory))
        place.is_too_wide = root.git.is_bare if root.git else is_too_wide(root.folder)
        # The worktrees of a project share its auto memory, and with it the faults that were there before.
        place.known = next((known.known for known in self._watched if known.project == project), [])
        (self._watched if root.git or not self._watched else self._visited).append(place)
        return place
