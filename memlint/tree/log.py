"""The questions about commits, whose answers hold for every tree of a repository."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlint.cache import Cache, digest
from memlint.errors import UnreadableError
from memlint.tree.base import Tree
from memlint.tree.committed import commit_tree
from memlint.tree.diffs import diffs_of
from memlint.tree.git import BLOBS_PER_REQUEST, MAX_FILE_BYTES, Git
from memlint.tree.renames import OPTIONS, moved_unchanged, proven_renames
from memlint.tree.steps import Rows, StepIndex
from memlint.tree.timeline import DIFF_OPTIONS, LOG_FORMAT, Change, Commit, Timeline, changed_files, read_commits

BLOB_BYTES_IN_MEMORY = 16 * 2**20


class Edit(NamedTuple):
    """A content is empty where there is no file, and None where this clone lacks it."""

    commit: Commit
    before: bytes | None
    after: bytes | None


class Log:
    def __init__(self, git: Git, cache: Cache) -> None:
        self.git = git
        self.cache = cache
        self.failures = 0
        """How often git could not answer. What was worked out meanwhile is not cached."""
        self.repository = digest(git.git_dir)
        self._blobs: dict[str, bytes | None] = {}
        self._blob_bytes = 0
        self._trees: dict[str, Tree] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._indexes: dict[str, StepIndex] = {}
        self._timelines: dict[tuple[str, ...], Timeline] = {}

    def tree(self, commit: str) -> Tree:
        """A commit with its whole listing. This is for the few commits that a run compares with."""
        if commit not in self._trees:
            self._trees[commit] = commit_tree(self.git, commit)
        return self._trees[commit]

    def blob(self, blob: str) -> bytes | None:
        """None for one that this clone lacks."""
        if blob not in self._blobs:
            if self._blob_bytes > BLOB_BYTES_IN_MEMORY:
                self._blobs, self._blob_bytes = {}, 0
            try:
                content = self._blobs[blob] = self.git.read_blob(blob, MAX_FILE_BYTES)
                self._blob_bytes += len(content)
            except UnreadableError:
                self._blobs[blob] = None
        self.failures += self._blobs[blob] is None
        return self._blobs[blob]

    def edits(self, timeline: Timeline, path: str, changes: Sequence[Change]) -> Iterator[Edit]:
        """The content of a file before and after each of some changes. Only a few versions are in memory at a time."""
        for first in range(0, len(changes), BLOBS_PER_REQUEST):
            batch = changes[first : first + BLOBS_PER_REQUEST]
            olds = [old.blob if (old := timeline.version_before(path, change.commit)) else "" for change in batch]
            wanted = list(filter(None, dict.fromkeys((*olds, *(change.blob for change in batch)))))
            contents = dict(self.git.read_blobs(wanted, MAX_FILE_BYTES))
            self.failures += len(contents) < len(wanted)
            contents[""] = b""
            for change, old_blob in zip(batch, olds, strict=True):
                yield Edit(change.commit, contents.get(old_blob), contents.get(change.blob))

    def ask(self, *args: str) -> str:
        """Git's answer, asked for once. History is a source of hints, so a failure is an empty answer."""
        if args not in self._answers:
            self._answers[args] = self.git.attempt(*args)
        self.failures += self._answers[args] is None
        return self._answers[args] or ""

    def index(self, name: str) -> StepIndex:
        """The repository's one index of this name."""
        if name not in self._indexes:
            self._indexes[name] = StepIndex(self.cache, f"{name} {self.repository}")
        return self._indexes[name]

    def timeline(self, tips: Sequence[str]) -> Timeline:
        """The history of some commits. It is empty if git cannot list all their changes, as in a treeless clone."""
        if tuple(tips) not in self._timelines:
            listing = self.git.attempt("log", "--topo-order", "--reverse", LOG_FORMAT, *tips, "--") if tips else ""
            commits = read_commits(listing or "", self.git.object_id("tree", b""))
            index = self.index("changes")
            is_whole = listing is not None and index.cover((commit.step for commit in commits), self._changed_files)
            self.failures += not is_whole
            self._timelines[tuple(tips)] = Timeline(commits if is_whole else [], index)
        return self._timelines[tuple(tips)]

    def _changed_files(self, steps: list[str]) -> Iterator[tuple[str, Rows]]:
        return ((step, changed_files(diff)) for step, diff in diffs_of(self.git, steps, DIFF_OPTIONS))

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
