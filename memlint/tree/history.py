"""What a tree used to have, and where it went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.log import Log
from memlint.tree.past import PastTree
from memlint.tree.timeline import Commit, Timeline, newest_first

MAX_RENAME_HOPS = 20
MIN_REMOVALS_OF_A_PASSING_FILE = 3
"""Two may be one removal that was reverted and made again."""


class History:
    """The history of one tree. Outside git it is empty. Git is asked only when an answer needs it."""

    def __init__(self, tree: Tree, log: Log | None, bases: Sequence[Tree] = (), tips: Sequence[str] = ()) -> None:
        """`bases` are the commits that the tree is compared with, and `tips` those from which history is read."""
        self._tree, self.log, self.bases, self.tips = tree, log, bases, tips
        self._past: dict[Commit, PastTree] = {}
        self._added_lines: dict[str, list[tuple[Commit, str]]] = {}

    @cached_property
    def timeline(self) -> Timeline | None:
        timeline = self.log.timeline(self.tips) if self.log else None
        return timeline if timeline and timeline.commits else None

    @cached_property
    def parents(self) -> list[Tree]:
        """The commits on which uncommitted work builds. A tree that is itself a commit has none."""
        return [self.log.tree(tip) for tip in self.tips] if self.log and not self._tree.commit else []

    @cached_property
    def is_one_step(self) -> bool:
        """Whether the tree is compared with all its own parents, so that no commit lies between."""
        if not (self.log and self.bases):
            return False
        commit = self._tree.commit
        parents = self.log.ask("rev-parse", f"{commit}^@").split() if commit else self.tips
        return {base.commit for base in self.bases} == set(parents)

    def at(self, commit: Commit) -> PastTree:
        assert self.log
        assert self.timeline
        if commit not in self._past:
            self._past[commit] = PastTree(self.log, self.timeline, commit)
        return self._past[commit]

    def files_changed_by(self, commit: Commit | None) -> list[str]:
        """Those that a commit added, edited or removed. Without one, those that differ from the last commit's."""
        if self.log and commit:
            options = ("-r", "--name-only", "-z", "--no-renames")
            return self.log.ask("diff-tree", *options, *commit.step.split()).split("\0")[:-1]
        older = (*self.parents, *self.bases)[0].files
        return sorted({path for path, _ in older.items() ^ self._tree.versions.items()})

    def commits_changing(self, files: Sequence[str]) -> list[Commit]:
        return [change.commit for file in files for change in self.timeline.changes(file)] if self.timeline else []

    def commits_changing_entries(self, folder: str) -> Iterator[Commit]:
        """For each entry that a folder ever had, the commit that first brought it, and the last that removed it."""
        for entry in self.timeline.entries.get(folder, ()) if self.timeline else ():
            yield from sorted(self.commits_changing([entry, f"{entry}/"]), key=lambda commit: commit.order)[:1]
            yield from newest_first(self.commits_removing(entry))[:1]

    def commits_removing(self, path: str) -> list[Commit]:
        """Those that removed a file, or the last file of a folder."""
        if self.timeline is None:
            return []
        return [change.commit for key in (path, f"{path}/") for change in self.timeline.changes(key) if not change.blob]

    def added_lines(self, path: str) -> list[tuple[Commit, str]]:
        """For each commit that changed a file, the lines that the file did not have just before."""
        log, timeline = self.log, self.timeline
        if log and timeline and path not in self._added_lines:
            found = self._added_lines[path] = []
            for commit, old, new in log.edits(timeline, path, timeline.changes(path)):
                added = set((new or b"").splitlines()).difference((old or b"").splitlines())
                found.append((commit, b"\n".join(added).decode(errors="replace")))
        return self._added_lines.get(path, [])

    @cached_property
    def removed_files(self) -> set[str]:
        """Each file that the tree has had and has no longer."""
        removed = {path for tree in (*self.bases, *self.parents) for path in tree.files if path not in self._tree.files}
        if timeline := self.timeline:
            removed.update(path for path in timeline.paths if path not in self._tree.files and timeline.has(path))
        return removed

    @cached_property
    def _removed_folders(self) -> set[str]:
        return paths.folders_of(self.removed_files) - self._tree.folders

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        """The files and folders that are gone."""
        return paths.by_basename(sorted(self.removed_files | self._removed_folders))

    @cached_property
    def by_folded_name(self) -> dict[str, list[str]]:
        return paths.by_folded_name(self.removed_files)

    def spelling(self, path: str) -> str | None:
        """The name under which history knows a path that is gone, if it does."""
        candidates = self.by_basename.get(paths.composed(paths.basename(path)), ())
        return next((known for known in candidates if paths.composed(known) == paths.composed(path)), None)

    def outermost_loss(self, path: str) -> str:
        """The largest folder around a path that is gone, or else the path."""
        return [path, *(folder for folder in paths.ancestors(path) if folder in self._removed_folders)][-1]

    def removing_commit(self, path: str) -> Commit | None:
        """The commit that removed a file, or the last file of a folder. None if that is not committed."""
        if self.parents and all(path in tree.files or path in tree.folders for tree in self.parents):
            return None
        return next(iter(newest_first(self.commits_removing(path))), None)

    def is_an_emptied_tray(self, folder: str) -> bool:
        """Whether a folder held only documents, of which most had left before the last did. Git keeps no empty one."""
        departures = dict(self._departures(folder)) if folder in self._removed_folders else {}
        last = list(departures.values()).count(self.removing_commit(folder))
        return 2 * last < len(departures) and all(file.endswith((".md", ".markdown")) for file in departures)

    def comes_and_goes(self, path: str) -> bool:
        """Whether a file was removed and written anew time after time, as a list of the tasks at hand is."""
        removals = [commit for commit in self.commits_removing(path) if len(commit.parents) == 1]
        is_uncommitted = self.removing_commit(path) is None
        return len({commit.authored for commit in removals}) + is_uncommitted >= MIN_REMOVALS_OF_A_PASSING_FILE

    def new_home(self, path: str) -> str | None:
        """Where git's rename detection says that a file went, or most of a folder's files, over any number of moves."""
        if path in self._tree.files or path in self._tree.folders:
            return None
        left = self.removing_commit(path)
        for _ in range(MAX_RENAME_HOPS):
            home = self._renames(left).get(path) or self._next_folder(path)
            if home is None or home in self._tree.folders:
                return home
            # A file may leave its new home too, and a stranger move in.
            later = [commit for commit in self.commits_removing(home) if left and left.leads_to(commit)]
            if home in self._tree.files and not later:
                return home
            path, left = home, min(later, key=_order) if later else self.removing_commit(home)
        return None

    def _next_folder(self, folder: str) -> str | None:
        """The folder to which most files went that left this one. Those deleted before the move do not count."""
        moves: list[tuple[str, str, Commit | None]] = []
        deletions: list[Commit | None] = []
        for file, commit in self._departures(folder):
            new = self._renames(commit).get(file)
            if new is None:
                deletions.append(commit)
            elif not paths.is_within(new, folder):
                moves.append((file[len(folder) :], new, commit))
        homes = Counter(new.removesuffix(tail) for tail, new, _ in moves if new.endswith(tail))
        if not homes:
            return None
        home = homes.most_common(1)[0][0]
        arrived = [commit for _, new, commit in moves if paths.is_within(new, home)]
        began = min(map(_order, arrived))
        strays = [commit for _, new, commit in moves if not paths.is_within(new, home)]
        if any(_order(commit) >= began for commit in strays):
            return None
        lost = len(strays) + sum(_order(commit) >= began for commit in deletions)
        first = min(arrived, key=_order)
        joined = [old for old, new in self._renames(first).items() if paths.is_within(new, home)]
        others = sum(not paths.is_within(old, folder) for old in joined)
        return home if len(arrived) > max(lost, others) and not self._existed_before(home, first) else None

    def _existed_before(self, folder: str, commit: Commit | None) -> bool:
        """Moving files into a folder that has others renames nothing."""
        if commit is None or self.timeline is None:
            return any(folder in tree.folders for tree in (*self.parents, *self.bases)[:1])
        return any(self.timeline.exists(folder, parent) for parent in commit.parents[:1])

    def _departures(self, folder: str) -> Iterator[tuple[str, Commit | None]]:
        for file in sorted(file for file in self.removed_files if file.startswith(f"{folder}/")):
            yield file, self.removing_commit(file)

    def _renames(self, commit: Commit | None) -> dict[str, str]:
        return self.log.renames_in(commit) if self.log and commit else self._uncommitted_renames

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        renames: dict[str, str] = {}
        for base in (*self.bases, *self.parents):
            assert self.log
            renames |= self.log.renames_since(base, self._tree)
        return renames


def _order(commit: Commit | None) -> float:
    """What is not committed comes last."""
    return commit.generation if commit else float("inf")
