"""What a tree used to have, and where it went."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from memlint.cache import Cache, digest
from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.committed import commit_tree
from memlint.tree.git import Git, GitError, split_raw_diff
from memlint.tree.renames import OPTIONS, proven_renames

UNCOMMITTED = ""
REMEMBERED_TIPS = 6
MAX_RENAME_HOPS = 20


class Log:
    """The questions about commits, whose answers hold for every tree of a repository."""

    def __init__(self, git: Git, cache: Cache) -> None:
        self.git = git
        self.cache = cache
        self._trees: dict[str, Tree] = {}
        self._answers: dict[tuple[str, ...], str | None] = {}
        self._renames: dict[str, dict[str, str]] = {}
        self._steps: dict[tuple[str, str], tuple[str, set[str]]] = {}
        self.failures = 0
        """How often git could not answer. What was worked out meanwhile is not cached."""
        self.repository = digest(git.git_dir)

    def tree(self, commit: str) -> Tree:
        if commit not in self._trees:
            self._trees[commit] = commit_tree(self.git, commit)
        return self._trees[commit]

    def files_at(self, commit: str) -> dict[str, str]:
        """The blobs of an old commit by path. A partial clone may not have them."""
        try:
            return self.tree(commit).files
        except GitError:
            self.failures += 1
            return {}

    def ask(self, *args: str) -> str:
        """Git's answer, asked for once. History is a source of hints, so a failure is an empty answer."""
        if args not in self._answers:
            self._answers[args] = self.git.attempt(*args)
        self.failures += self._answers[args] is None
        return self._answers[args] or ""

    def remembered(
        self, question: str, subjects: Collection[str], compute: Callable[[list[str]], Mapping[str, Any]]
    ) -> dict[str, Any]:
        """An answer for each subject. `question` names every commit that the answers depend on."""
        if self.git.is_shallow:  # Its answers are not those of a full clone, and change when it is deepened.
            return dict(compute(sorted(subjects)))
        found = self._cached(question, subjects)
        if missing := sorted({*subjects} - found.keys()):
            failures = self.failures
            found |= compute(missing)
            if self.failures == failures:
                for subject in missing:
                    self.cache.put(_key(question, subject), found[subject])
        return found

    def _cached(self, question: str, subjects: Iterable[str]) -> dict[str, Any]:
        keys = {subject: _key(question, subject) for subject in subjects}
        cached = self.cache.get_many(keys.values())
        return {subject: cached[key] for subject, key in keys.items() if key in cached}

    def remembered_of_files(
        self, question: str, tip: str, files: Mapping[str, str], compute: Callable[[list[str]], Mapping[str, Any]]
    ) -> dict[str, Any]:
        """`files` has the path that each subject is about. An answer outlives the commits that leave its file alone."""

        def carry_over(missing: list[str]) -> dict[str, Any]:
            earlier, touched = self._since_last_asked(question, tip)
            known = self._cached(f"{question} {earlier}", (s for s in missing if earlier and files[s] not in touched))
            # An answer may name the tip for want of a better commit.
            known = {subject: answer for subject, answer in known.items() if earlier not in str(answer)}
            return known | dict(compute([subject for subject in missing if subject not in known]))

        return self.remembered(f"{question} {tip}", files, carry_over)

    def _since_last_asked(self, question: str, tip: str) -> tuple[str, set[str]]:
        """The tip of an earlier run and the paths changed since, if one line of commits leads from there to here."""
        if (question, tip) not in self._steps:
            key = f"last {question} {self.repository}"
            earlier = "" if self.git.is_shallow else self.cache.get(key) or ""
            self.cache.put(key, tip)
            options = ("--no-renames", "--name-only", "-z", "--format=/%P", f"{earlier}..{tip}", "--")
            output = (earlier and self.git.attempt("log", *options)) or ""
            parents = [field[1:] for field in output.replace("\0\n", "\0").split("\0") if field.startswith("/")]
            is_a_line = parents[-1:] == [earlier] and " " not in "".join(parents)
            self._steps[question, tip] = earlier * is_a_line, {path for _, path in split_log(output)}
        return self._steps[question, tip]

    def tip_of(self, tree: Tree) -> str | None:
        """The commit that a tree is, or else builds on. None before the first."""
        return tree.commit or next(iter(self.git.parents), None)

    def parents(self, commit: str) -> list[str]:
        return self.ask("rev-parse", f"{commit}^@").split()

    def changes(self, revisions: str, path: str) -> Iterator[tuple[str, str, str]]:
        """Each commit that changed a file, with the old and the new blob, the newest first."""
        options = ("--raw", "--no-abbrev", "--no-renames", "--topo-order", "--format=%H")
        commit = ""
        for line in self.ask("log", *options, revisions, "--", path).splitlines():
            if line.startswith(":"):
                yield commit, line.split()[2], line.split()[3]
            commit = commit if line.startswith(":") else line or commit

    def changes_in(self, commit: str) -> Iterator[tuple[str, str, str]]:
        """Each file that a commit changed, with the old and the new blob."""
        output = self.ask("diff-tree", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--no-commit-id", commit)
        return ((path, old, new) for (_, _, old, new, _), (path,) in split_raw_diff(output))

    def deletions(self, tip: str) -> dict[str, str]:
        """Each path that `tip` or an ancestor deleted, with the last commit that did."""
        if self.git.is_shallow:  # Deepening the clone changes the answer for the same tip.
            return self._read_deletions(tip)
        found: dict[str, str] | None = self.cache.get(f"deletions {tip}")
        if found is None:
            tips_key = f"tips {self.repository}"
            known_tips: list[str] = self.cache.get(tips_key) or []
            failures = self.failures
            found = self._extend_deletions(tip, known_tips)
            if self.failures == failures:
                self.cache.put(f"deletions {tip}", found)
                self.cache.put(tips_key, [tip, *known_tips][:REMEMBERED_TIPS])
        return found

    def _extend_deletions(self, tip: str, known_tips: list[str]) -> dict[str, str]:
        for known in known_tips:
            if self.git.attempt("merge-base", "--is-ancestor", known, tip) is not None:
                earlier: dict[str, str] | None = self.cache.get(f"deletions {known}")
                if earlier is not None:
                    return earlier | self._read_deletions(f"{known}..{tip}")
        return self._read_deletions(tip)

    def _read_deletions(self, revisions: str) -> dict[str, str]:
        options = ("--no-renames", "--diff-filter=D", "--name-only", "-z", "--topo-order", "--format=/%H")
        found: dict[str, str] = {}
        for commit, path in split_log(self.ask("log", *options, revisions, "--")):
            found.setdefault(path, commit)
        return found

    def renames_in(self, commit: str) -> dict[str, str]:
        if commit not in self._renames:
            self._renames |= self.remembered(
                "renames", [commit], lambda _: {commit: self.renames("diff-tree", "-r", "--no-commit-id", commit)}
            )
        return self._renames[commit]

    def renames(self, command: str, *args: str) -> dict[str, str]:
        return proven_renames(self.ask(command, *OPTIONS, *args, "--"), self.git.object_id("blob", b""))

    def renames_since(self, base: Tree, tree: Tree) -> dict[str, str]:
        assert base.commit
        gone = base.files.keys() - tree.files.keys()
        if not gone:
            return {}
        if tree.commit:
            return self.renames("diff-tree", "-r", base.commit, tree.commit)
        staged = self.renames("diff-index", "--cached", base.commit)
        return self._moved_unchanged(base, tree, gone - staged.keys()) | staged

    def _id_with_line_feeds(self, tree: Tree, path: str) -> str:
        """The blob that git makes of a file on the disk where it converts line endings."""
        content = b"" if tree.versions[path] else tree.read_or_empty(path)
        return self.git.object_id("blob", content.replace(b"\r\n", b"\n"))

    def _moved_unchanged(self, base: Tree, tree: Tree, gone: set[str]) -> dict[str, str]:
        """Files moved without `git mv`, known by content that stands under exactly one new name."""
        suffixes = {os.path.splitext(path)[1] for path in gone}
        new_paths: dict[str, list[str]] = {}
        for path in tree.files.keys() - base.files.keys():
            if os.path.splitext(path)[1] in suffixes:
                for blob in {tree.blob_id(path), self._id_with_line_feeds(tree, path)}:
                    new_paths.setdefault(blob, []).append(path)
        new_paths.pop(self.git.object_id("blob", b""), None)
        return {path: found[0] for path in gone if len(found := new_paths.get(base.files[path], [])) == 1}


def _key(question: str, subject: str) -> str:
    return f"history {digest((question, subject))}"


def split_log(output: str) -> list[tuple[str, str]]:
    """`git log --name-only -z --format=/HEADER` as (header, path) pairs. No path starts with a slash."""
    pairs, header = [], ""
    for field in output.split("\0"):
        field = field.removeprefix("\n")
        if field.startswith("/"):
            header = field[1:]
        elif field:
            pairs.append((header, field))
    return pairs


class History:
    def __init__(self, tree: Tree, log: Log | None, bases: Sequence[Tree] = (), *, follow_renames: bool = True) -> None:
        self._tree = tree
        self._log = log
        self._bases = bases
        self._follow_renames = follow_renames

    @cached_property
    def _tips(self) -> list[str]:
        if self._log is None:
            return []
        return [self._tree.commit] if self._tree.commit else self._log.git.parents

    @cached_property
    def removed_files(self) -> dict[str, str]:
        """Each file that is gone, with the commit that removed it or `UNCOMMITTED`."""
        if self._log is None:
            return {}
        removed: dict[str, str] = {}
        for base in self._bases:
            removed |= dict.fromkeys(base.files, UNCOMMITTED)
        if self._tips and not self._tree.commit:
            removed |= self._log.deletions(self._tips[0])
            removed |= dict.fromkeys(self._log.tree(self._tips[0]).files, UNCOMMITTED)
        for tip in self._tips if self._tree.commit else self._tips[1:]:
            removed |= self._log.deletions(tip)
        return {path: commit for path, commit in removed.items() if path not in self._tree.files}

    @cached_property
    def _removed_folders(self) -> dict[str, list[str]]:
        folders: dict[str, list[str]] = {}
        for path in sorted(self.removed_files):
            for folder in paths.ancestors(path):
                if folder in self._tree.folders:
                    break
                folders.setdefault(folder, []).append(path)
        return folders

    @cached_property
    def by_basename(self) -> dict[str, list[str]]:
        """The files and folders that are gone."""
        return paths.by_basename(sorted({*self.removed_files, *self._removed_folders}))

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

    def removing_commit(self, path: str) -> str:
        """The commit that removed a file, or that removed all of a folder at once."""
        commits = {self.removed_files[file] for file in self._removed_folders.get(path, [path])}
        return commits.pop() if len(commits) == 1 else UNCOMMITTED

    def new_home(self, path: str) -> str | None:
        """Where git's rename detection says that a file went, or most of a folder's files."""
        if not self._follow_renames:
            return None
        if path in self.removed_files:
            return self._new_name(path)
        files = self._removed_folders.get(path, [])
        if len({self.removed_files[file] for file in files}) > MAX_RENAME_HOPS:
            return None
        moves = [(new, file[len(path) :]) for file in files if (new := self._new_name(file))]
        homes = {new.removesuffix(tail) if new.endswith(tail) else None for new, tail in moves}
        return homes.pop() if len(homes) == 1 and 2 * len(moves) > len(files) else None

    def _new_name(self, path: str) -> str | None:
        for _ in range(MAX_RENAME_HOPS):
            if path not in self.removed_files:
                return path if path in self._tree.files else None
            assert self._log
            commit = self.removed_files[path]
            path = (self._log.renames_in(commit) if commit else self.uncommitted_renames).get(path, "")
        return None

    @cached_property
    def uncommitted_renames(self) -> dict[str, str]:
        assert self._log
        renames: dict[str, str] = {}
        for base in (*self._bases, *map(self._log.tree, self._tips)):
            renames |= self._log.renames_since(base, self._tree)
        return renames
