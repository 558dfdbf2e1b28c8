"""Running git. The hook's early exit imports this module, so it imports little."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from functools import cached_property

from memlint.errors import MemlintError, SkippedError
from memlint.patterns import regex

# What `git rev-parse --local-env-vars` lists as tying git to one repository.
REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_SHALLOW_FILE",
    "GIT_GRAFT_FILE",
)
# No helper program, no fetch from a partial clone, no lock, and output that a user's settings cannot reshape.
SETTINGS = (
    "core.fsmonitor=false",
    "core.trustctime=true",
    "core.checkStat=default",
    "core.quotePath=false",
    "protocol.allow=never",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "diff.relative=false",
    "color.ui=false",
    "color.diff=false",
    "diff.algorithm=myers",
    "diff.interHunkContext=0",
    "diff.renameLimit=5000",
)
VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1", "LC_ALL": "C"}
COMMAND = ("git", *(word for setting in SETTINGS for word in ("-c", setting)))
MAX_FILE_BYTES = 4 * 2**20
BLOBS_PER_REQUEST = 60
"""Their IDs fit into the smallest pipe, so asking never blocks."""
PATCH_OPTIONS = ("-p", "-U0", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv", "--text")
SYMLINK_MODE, SUBMODULE_MODE = "120000", "160000"

_REMOVED, _ADDED = regex(r"\n-(.*)"), regex(r"\n\+(.*)")


class GitError(MemlintError):
    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output
        """What git wrote before it failed."""


def run_git(folder: str, environment: dict[str, str], *args: str, stdin: str = "") -> str:
    done = subprocess.run(
        [*COMMAND, *args],
        cwd=folder,
        env={**environment, **VARIABLES},
        input=stdin.encode(),
        capture_output=True,
        check=False,
    )
    if done.returncode:
        complaint = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise GitError(f"git {args[0]} failed: {complaint}", os.fsdecode(done.stdout))
    return os.fsdecode(done.stdout)


def needs_missing_git(folder: str) -> bool:
    """Whether a folder is in a repository, and git is not installed."""
    from pathlib import Path
    from shutil import which

    return which("git") is None and any((above / ".git").exists() for above in (Path(folder), *Path(folder).parents))


def split_raw_diff(output: str) -> list[tuple[list[str], list[str]]]:
    """`--raw -z` output as ([old mode, new mode, old id, new id, status], paths) for each change."""
    fields = iter(output.split("\0")[:-1])
    changes = []
    for header in fields:
        details = header.removeprefix(":").split(" ")
        changes.append((details, [next(fields) for _ in range(2 if details[4][0] in "RC" else 1)]))
    return changes


def split_patch(patch: str) -> list[tuple[str, list[str], list[str]]]:
    """A diff made with `PATCH_OPTIONS` as the path, the removed lines and the added lines of each file."""
    files = []
    for file in f"\n{patch}".split("\ndiff --git ")[1:]:
        header, _, hunks = file.partition("\n@@")
        names = [line[4:].strip('\t"') for line in header.split("\n") if line.startswith(("--- ", "+++ "))]
        files += [(name, _REMOVED.findall(hunks), _ADDED.findall(hunks)) for name in names if name != "/dev/null"][:1]
    return files


class Git:
    """One repository."""

    def __init__(self, folder: str, environment: dict[str, str]) -> None:
        questions = ("--is-inside-work-tree", "--is-shallow-repository", "--show-object-format", "--absolute-git-dir")
        answers = run_git(folder, environment, "rev-parse", *questions, "--show-cdup").split("\n")
        self.is_bare = answers[0] != "true"
        self.is_shallow = answers[1] == "true"
        self.hash_name = answers[2]
        self.git_dir = os.path.realpath(answers[3])
        self.root = self.git_dir if self.is_bare else os.path.realpath(os.path.join(folder, answers[4]))
        self.blobs: dict[str, bytes] = {}
        """Those that were read ahead, by ID."""
        self._environment = {**_without_repository(environment), "GIT_DIR": self.git_dir}
        if not self.is_bare:
            self._environment["GIT_WORK_TREE"] = self.root

    @classmethod
    def discover(cls, folder: str) -> "Git | None":
        """The repository that holds `folder`. Git's variables apply only to the repository that set them."""
        found = cls._open(folder, _without_repository(dict(os.environ)))
        if "GIT_DIR" not in os.environ and "GIT_INDEX_FILE" not in os.environ:
            return found
        is_plain = found and folder == os.getcwd() and os.environ.keys().isdisjoint(("GIT_DIR", "GIT_WORK_TREE"))
        caller = found if is_plain else cls._open(os.getcwd(), dict(os.environ))
        if caller is None:
            return found
        is_in_caller = os.path.join(folder, "").startswith(os.path.join(caller.root, ""))
        if is_in_caller and (
            found is None or (found.git_dir != caller.git_dir and len(found.root) <= len(caller.root))
        ):
            found = caller  # A work tree whose git folder is elsewhere, as dotfiles often are.
        if found and found.git_dir == caller.git_dir and "GIT_INDEX_FILE" in os.environ:
            found._environment["GIT_INDEX_FILE"] = os.path.join(found.root, os.environ["GIT_INDEX_FILE"])
        return found

    @classmethod
    def _open(cls, folder: str, environment: dict[str, str]) -> "Git | None":
        try:
            return cls(folder, environment)
        except FileNotFoundError:
            return None  # git is not installed
        except GitError as error:
            if "not a git repository" in str(error):
                return None
            raise

    def run(self, *args: str) -> str:
        return run_git(self.root, self._environment, *args)

    def feed(self, stdin: str, *args: str) -> str:
        """Run a command that reads its questions from standard input. Its pathspecs are globs."""
        return run_git(self.root, self._environment, "--no-literal-pathspecs", *args, stdin=stdin)

    def attempt(self, *args: str) -> str | None:
        try:
            return self.run(*args)
        except GitError:
            return None

    def find_commit(self, revision: str) -> str | None:
        answer = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return answer and answer.strip()

    def commit(self, revision: str) -> str:
        if commit := self.find_commit(revision):
            return commit
        hint = "; this clone is shallow, so try `git fetch --unshallow`" if self.is_shallow else ""
        raise MemlintError(f"unknown revision `{revision}`{hint}")

    @cached_property
    def parents(self) -> list[str]:
        """The parents of the next commit: none before the first, several during a merge."""
        head = self.find_commit("HEAD")
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                merged = file.read().split()
        except FileNotFoundError:
            merged = []
        return [head, *merged] if head else []

    @cached_property
    def is_partial(self) -> bool:
        """Whether git would have to fetch some objects, which memlint never lets it do."""
        return bool(self.attempt("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"))

    @cached_property
    def main_checkout(self) -> str:
        """The root, or for a linked worktree that of the checkout which it belongs to."""
        try:
            with open(os.path.join(self.git_dir, "commondir"), "rb") as file:
                common = os.path.realpath(os.path.join(self.git_dir, os.fsdecode(file.read()).strip()))
            with open(os.path.join(self.git_dir, "gitdir"), "rb") as file:
                link = os.path.realpath(os.path.join(self.git_dir, os.fsdecode(file.read()).strip()))
        except OSError:
            return self.root
        # A folder that only claims to be another repository's worktree is not believed.
        if os.path.dirname(self.git_dir) != os.path.join(common, "worktrees") or os.path.dirname(link) != self.root:
            return self.root
        return os.path.dirname(common) if os.path.basename(common) == ".git" else common

    def merge_base(self, revision: str, commit: str) -> str:
        if base := self.attempt("merge-base", self.commit(revision), commit):
            return base.strip()
        raise MemlintError(
            f"no merge base with `{revision}`; in a shallow clone, fetch the history first "
            "(`git fetch --unshallow`, or `fetch-depth: 0` in a workflow)"
        )

    def object_id(self, kind: str, content: bytes) -> str:
        import hashlib

        return hashlib.new(self.hash_name, b"%b %d\0%b" % (kind.encode(), len(content), content)).hexdigest()

    def read_blob(self, object_id: str, limit: int) -> bytes:
        """At most `limit` bytes of a blob."""
        if object_id in self.blobs:
            return self.blobs[object_id][:limit]
        self._ask_for([object_id])
        return self._next_blob(limit)

    def read_blobs(self, object_ids: Sequence[str], limit: int) -> Iterator[tuple[str, bytes]]:
        """Those that this clone has, by ID. Waiting for each by itself is slow."""
        for first in range(0, len(object_ids), BLOBS_PER_REQUEST):
            self._ask_for(batch := object_ids[first : first + BLOBS_PER_REQUEST])
            found = []
            for object_id in batch:
                try:
                    found.append((object_id, self._next_blob(limit)))
                except SkippedError:
                    if "_blob_reader" not in self.__dict__:  # Git has ended, and would again for most of the others.
                        yield from found
                        return
            yield from found

    def _ask_for(self, object_ids: Sequence[str]) -> None:
        requests = self._blob_reader.stdin
        assert requests
        requests.write(os.fsencode("\n".join(object_ids)) + b"\n")
        requests.flush()

    def _next_blob(self, limit: int) -> bytes:
        answers = self._blob_reader.stdout
        assert answers
        header = answers.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            if not header:  # In a partial clone git exits here.
                self.close()
            raise SkippedError("is not in this clone")
        size = int(header[2])
        content = answers.read(min(size, limit))
        unread = size - len(content) + 1
        while unread and (chunk := answers.read(min(unread, limit))):
            unread -= len(chunk)
        return content

    @cached_property
    def _blob_reader(self) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [*COMMAND, "cat-file", "--batch"],
            cwd=self.root,
            env={**self._environment, **VARIABLES},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def close(self) -> None:
        if reader := self.__dict__.pop("_blob_reader", None):
            reader.kill()
            reader.communicate()


def _without_repository(environment: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in REPOSITORY_VARIABLES}
