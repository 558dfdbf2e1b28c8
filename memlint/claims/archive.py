"""Searches through history that all kinds share: when a text was written into a note, and when code lost a name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from memlint.model.pages import Role
from memlint.model.sources import name_key
from memlint.model.store import Project
from memlint.parse.code.declarations import can_declare, names_dropped_by
from memlint.parse.document import is_markdown
from memlint.parse.manifests import Format, format_of, read_manifest
from memlint.parse.manifests.record import Manifest, loose_name
from memlint.tree import paths
from memlint.tree.git import PATCH_OPTIONS, GitError, split_raw_diff
from memlint.tree.steps import StepIndex
from memlint.tree.timeline import DIFF_OPTIONS, Commit, ancestry

Rows = Callable[[str], Iterable[tuple[str, str]]]


def archive_of(project: Project) -> "Archive":
    if Archive not in project.views:
        project.views[Archive] = Archive(project)
    return project.views[Archive]  # type: ignore[no-any-return]


class Archive:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._history = project.codebase.history
        self._indexes: dict[str, StepIndex] = {}

    def is_tracked(self, path: str) -> bool:
        """Whether a note's own history can be asked. That of auto memory, or of a file that git ignores, cannot."""
        tree = self._project.tree
        return tree is self._project.codebase.tree and path not in tree.untracked

    @cached_property
    def _live_notes(self) -> list[str]:
        members = ((store, *member) for store in self._project.stores for member in store.members.items())
        return [path for store, path, name in members if store.role(name) is Role.LIVE]

    @cached_property
    def _notes(self) -> list[str]:
        """The files that are live notes, and those that may have been before they were removed or became symlinks."""
        project, notes = self._project, self._live_notes
        folders = {*map(paths.parent, notes), *(store.root for store in project.stores if store.root)}
        former = (path for path in sorted(self._history.removed_files | project.tree.symlinks) if is_markdown(path))
        return [
            *notes,
            *(path for path in former if paths.parent(path) in folders or project.finder.may_be_memory(path)),
        ]

    def writings(self, written: str, sentence: Sequence[str]) -> Iterator[tuple[Commit, str]]:
        """Each commit that added a line with a claim to a note that ever had its sentence's words, with that note."""
        wanted = max(written.split(), key=len, default="")  # The claim may be wrapped.
        words = [wanted.casefold(), *sorted(sentence, key=len, reverse=True)]
        for path, text in self._ever_written.items():
            if all(word in text for word in words):
                yield from ((commit, path) for commit, added in self._history.added_lines(path) if wanted in added)

    @cached_property
    def _ever_written(self) -> dict[str, str]:
        added = ((path, self._history.added_lines(path)) for path in self._notes)
        return {path: "\n".join(lines for _, lines in changes).casefold() for path, changes in added}

    def dropping_name(self, name: str) -> list[tuple[Commit, str]]:
        """Each commit that removed a declaration of a name or changed its value, with the file."""
        return self._rows("dropped names", PATCH_OPTIONS, _ending_of_code, _dropped_names, name)

    def dropping_command(self, name: str) -> list[Commit]:
        """The commits in which a manifest lost a command, or a pattern or an include that may have defined it."""
        return [*self._changing_manifests(f"command {name}"), *self._changing_manifests("command *")]

    def changing_package(self, name: str) -> list[Commit]:
        """The commits in which a manifest lost a package or a tool, or took another version of it."""
        return self._changing_manifests(f"package {loose_name(name)}")

    def _changing_manifests(self, key: str) -> list[Commit]:
        rows = self._rows("manifest changes", DIFF_OPTIONS, _ending_of_manifest, self._lost_from_manifests, key)
        return [commit for commit, _ in rows]

    def _lost_from_manifests(self, diff: str) -> Iterator[tuple[str, str]]:
        for (_, _, old_blob, new_blob, status), (path,) in split_raw_diff(diff):
            if format := format_of(paths.basename(path)):
                old, new = (
                    self._manifest(format, old_blob),
                    Manifest() if status == "D" else self._manifest(format, new_blob),
                )
                lost = {f"command {name}" for name in old.commands.keys() - new.commands.keys()}
                lost.update(f"package {name}" for name, _ in set(old.versions()) - set(new.versions()))
                if not {*old.patterns, *old.includes} <= {*new.patterns, *new.includes}:
                    lost.add("command *")
                yield from ((name_key(key), "") for key in lost)

    def _manifest(self, format: Format, blob: str) -> Manifest:
        assert self._history.log
        if (content := self._history.log.blob(blob)) is None:
            raise GitError(f"the blob {blob} is not in this clone")
        return read_manifest(format, content) or Manifest()

    def _rows(
        self, name: str, options: Sequence[str], ending: Callable[[str], str], rows: Rows, key: str
    ) -> list[tuple[Commit, str]]:
        """`ending` gives the end of a file's name if the index reads it. Git is slow with any other kind of glob."""
        log, timeline = self._history.log, self._history.timeline
        if not (log and timeline):
            return []
        if name not in self._indexes:
            pathspecs = sorted({f"*{end}" for end in map(ending, timeline.by_basename) if end})
            index = self._indexes[name] = log.index(name, (*options, "--diff-filter=DM", "--", *pathspecs), rows)
            commits = sorted(self._since_the_first_note, key=lambda commit: commit.order) if pathspecs else []
            log.failures += not index.cover(commit.step for commit in commits)
        found = timeline.rows(self._indexes[name], name_key(key))
        return [(commit, value) for commit, value in found if commit in self._since_the_first_note]

    @cached_property
    def _since_the_first_note(self) -> set[Commit]:
        """The commits that can have broken a claim. Merges only repeat others."""
        assert self._history.timeline
        first = min(self._history.commits_changing(self._notes), key=lambda commit: commit.order, default=None)
        older = ancestry([first]) if first and all(map(self.is_tracked, self._live_notes)) else set()
        return {commit for commit in self._history.timeline.commits.values() if len(commit.parents) == 1} - older


def _ending_of_code(name: str) -> str:
    if not can_declare(name):
        return ""
    return name if name.startswith(".") else name[name.rfind(".") :]


def _ending_of_manifest(name: str) -> str:
    return name if format_of(name) else ""


def _dropped_names(patch: str) -> Iterator[tuple[str, str]]:
    return ((name_key(name), path) for path, name in names_dropped_by(patch))
