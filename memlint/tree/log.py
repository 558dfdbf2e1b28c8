"""The questions about commits, whose answers hold for every tree of a repository."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from memlint.cache import Cache, digest
from memlint.errors import UnreadableError
from memlint.tree.base import MAX_FILE_BYTES, Tree
from memlint.tree.committed import commit_tree
from memlint.tree.git import Git
from memlint.tree.renames import OPTIONS, moved_unchanged, proven_renames
from memlint.tree.steps import StepIndex
from memlint.tree.timeline import DIFF_OPTIONS, LOG_FORMAT, Commit, Timeline, changed_files, read_commits

BLOBS_IN_MEMORY = 256


class Log:
    def __init__(self, git: Git, cache: Cache) -> None:
        self.git = git
        self.cache = cache
        self.failures = 0
        """How often git could not answer. What was worked out meanwhile is not cached."""
        self.repository = digest(git.git_dir)
        self.blob = lru_cache(BLOBS_IN_MEMORY)(self._read_blob)
        self._trees: dict[str, Tree] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._indexes: dict[str, StepIndex] = {}
        self._timelines: dict[tuple[str, ...], Timeline] = {}

    def tree(self, commit: str) -> Tree:
        """A commit with its whole listing. This is for the few commits that a run compares with."""
        if commit not in self._trees:
            self._trees[commit] = commit_tree(self.git, commit)
        return self._trees[commit]

    def _read_blob(self, blob: str) -> bytes | None:
        try:
            return self.git.read_blob(blob, MAX_FILE_BYTES)
        except UnreadableError:
            self.failures += 1
            return None

    def ask(self, *args: str) -> str:
        """Git's answer, asked for once. History is a source of hints, so a failure is an empty answer."""
        if args not in self._answers:
            self._answers[args] = self.git.attempt(*args)
        self.failures += self._answers[args] is None
        return self._answers[args] or ""

    def index(self, name: str, options: Sequence[str], rows: Callable[[str], Iterable[tuple[str, str]]]) -> StepIndex:
        """The repository's one index of this name."""
        if name not in self._indexes:
            self._indexes[name] = StepIndex(self.git, self.cache, f"{name} {self.repository}", options, rows)
        return self._indexes[name]

    def timeline(self, tips: Sequence[str]) -> Timeline:
        """The history of some commits. It is empty if git cannot list all their changes, as in a treeless clone."""
        if tuple(tips) not in self._timelines:
            listing = self.git.attempt("log", "--topo-order", "--reverse", LOG_FORMAT, *tips, "--") if tips else ""
            commits = read_commits(listing or "", self.git.object_id("tree", b""))
            index = self.index("changes", DIFF_OPTIONS, changed_files)
            is_whole = listing is not None and index.cover(commit.step for commit in commits)
            self.failures += not is_whole
            self._timelines[tuple(tips)] = Timeline(commits if is_whole else [], index)
        return self._timelines[tuple(tips)]

    def tip_of(self, tree: Tree) -> str | None:
        """The commit that a tree is, or else builds on. None before the first."""
        return tree.commit or next(iter(self.git.parents), None)

    def subject(self, commit: str) -> str:
        """The first line of a commit's message."""
        message = (self.blob(commit) or b"").partition(b"\n\n")[2]
        return message.strip().partition(b"\n")[0].decode(errors="replace")

    def renames_in(self, commit: Commit) -> dict[str, str]:
        key = f"renames {commit.step}"
        found: dict[str, str] | None = self.cache.get(key)
        if found is None:
            failures = self.failures
            found = self._renames("diff-tree", "-r", *commit.step.split())
            if self.failures == failures:
                self.cache.put(key, found)
        return found

    def renames_since(self, base: Tree, tree: Tree) -> dict[str, str]:
        assert base.commit
        gone = base.files.keys() - tree.files.keys()
        if not gone:
            return {}
        if tree.commit:
            return self._renames("diff-tree", "-r", base.commit, tree.commit)
        staged = self._renames("diff-index", "--cached", base.commit)
        return moved_unchanged(self.git, base, tree, gone - staged.keys()) | staged

    def _renames(self, command: str, *args: str) -> dict[str, str]:
        return proven_renames(self.ask(command, *OPTIONS, *args, "--"), self.git.object_id("blob", b""))
