"""Searches through history that all kinds share: when a text was written into a note, and when code lost a name."""

from collections.abc import Callable
from functools import cached_property

from memlint.claims.losses import Losses, dropped_entries, dropped_names
from memlint.claims.sentences import Sentence, sentence_at
from memlint.claims.writings import Writings
from memlint.model.pages import Page, Role
from memlint.model.store import Project
from memlint.model.word_search import name_key
from memlint.parse.document import Span, is_markdown
from memlint.parse.manifests.ranges import are_alike, digits_of
from memlint.parse.manifests.record import loose_name
from memlint.parse.markdown import code_blocks, enclosing
from memlint.tree import paths
from memlint.tree.log import Log
from memlint.tree.timeline import ALWAYS, Commit, Timeline, first_fork


class Passage:
    """The words of a claim in their sentence, and when they were written."""

    def __init__(self, archive: "Archive", page: Page, span: Span) -> None:
        self._archive, self._page, self._span = archive, page, span
        self.written = page.document[span]

    @cached_property
    def is_code(self) -> bool:
        document = self._page.document
        return not document.is_markdown or enclosing(code_blocks(document), self._span.start) is not None

    @cached_property
    def sentence(self) -> Sentence:
        return sentence_at(self._page.document.text, self._span, is_code=self.is_code)

    @cached_property
    def writings(self) -> list[tuple[Commit, str]]:
        return list(self._archive.writings.of(self.written, self.sentence))

    @cached_property
    def horizon(self) -> int:
        """A commit whose `arrival` is at most this is older than the passage, and what it broke has no witness."""
        archive, own = self._archive, self._page.path
        if not (archive.timeline and archive.is_tracked(own)):
            return ALWAYS
        if archive.writings.is_common(self.written):
            return archive.writings.horizon_of_common(own, self.written)
        return archive.writings.horizon_of(own, self.writings)


def archive_of(project: Project) -> "Archive":
    if Archive not in project.views:
        project.views[Archive] = Archive(project)
    return project.views[Archive]  # type: ignore[no-any-return]


class Archive:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._history = project.codebase.history
        self._covered_after: dict[object, int] = {}
        self._known_rows: dict[tuple[object, str, int], list[tuple[Commit, str]]] = {}
        self._passages: dict[tuple[str, Span], Passage] = {}

    @property
    def timeline(self) -> Timeline | None:
        return self._history.timeline

    def passage(self, page: Page, span: Span) -> Passage:
        if (page.path, span) not in self._passages:
            self._passages[page.path, span] = Passage(self, page, span)
        return self._passages[page.path, span]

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
        """The files that are live notes, and those that may have been before they were removed or became symlinks.

        Any other Markdown beside a note counts too, unless it was gone before there was a note to move its text to.
        """
        project, history = self._project, self._history
        former = [path for path in sorted(history.removed_files | project.tree.symlinks) if is_markdown(path)]
        roots = {store.root for store in project.stores if store.root}
        notes = [*self._live_notes, *(p for p in former if paths.parent(p) in roots or project.finder.may_be_memory(p))]
        folders, start = set(map(paths.parent, self._live_notes)), first_fork(history.commits_changing(notes))
        beside = (path for path in former if paths.parent(path) in folders)
        later = (path for path in beside if any(one.arrival >= start for one in history.commits_changing([path])))
        return list(dict.fromkeys((*notes, *later)))

    @cached_property
    def writings(self) -> Writings:
        """Those of the last project with this history and these notes, which an editor has at each keystroke."""
        views = self._project.codebase.views
        if Writings not in views or views[Writings].notes != self._notes:
            views[Writings] = Writings(self._history, self._notes)
        return views[Writings]  # type: ignore[no-any-return]

    def dropping_name(self, name: str, passage: Passage) -> list[tuple[Commit, str]]:
        """Each commit since a passage that removed a declaration of a name or changed its value, with the file."""
        return self._rows(dropped_names, name, passage.horizon)

    def dropping_command(self, name: str) -> list[Commit]:
        """The commits in which a manifest lost a command, or a pattern or an include that may have defined it."""
        return [commit for key in (name, "*") for commit, _ in self._rows(dropped_entries, f"command {key}")]

    def dropping_package(self, name: str) -> list[Commit]:
        """The commits in which a manifest lost a package, or its own name."""
        return [commit for commit, _ in self._rows(dropped_entries, f"package {loose_name(name)}")]

    def leaving_version(self, name: str, version: str) -> list[Commit]:
        """The commits in which a manifest changed or lost a range that started at some version of a package or tool."""
        rows = self._rows(dropped_entries, f"version {loose_name(name)}")
        return [commit for commit, lowest in rows if are_alike(digits_of(lowest), digits_of(version))]

    def _rows(
        self, losses: Callable[[Log, Timeline, list[str]], Losses], key: str, horizon: int = ALWAYS
    ) -> list[tuple[Commit, str]]:
        """Only the commits after the horizon and the first note are read. Merges only repeat others."""
        log, timeline = self._history.log, self.timeline
        if not (log and timeline):
            return []
        horizon, index = max(horizon, self._first_note), log.index(losses.__name__)

        def counts(commit: Commit) -> bool:
            return commit.arrival > horizon and len(commit.parents) == 1

        if losses not in self._covered_after or horizon < self._covered_after[losses]:
            self._covered_after[losses] = horizon
            steps = (commit.step for commit in timeline.commits.values() if counts(commit))
            log.failures += not index.cover(steps, lambda missing: losses(log, timeline, missing))
        if (losses, key, horizon) not in self._known_rows:
            rows = timeline.rows(index, name_key(key))
            self._known_rows[losses, key, horizon] = [(commit, value) for commit, value in rows if counts(commit)]
        return self._known_rows[losses, key, horizon]

    @cached_property
    def _first_note(self) -> int:
        writings = self._history.commits_changing(self._notes)
        return first_fork(writings) if writings and all(map(self.is_tracked, self._live_notes)) else ALWAYS
