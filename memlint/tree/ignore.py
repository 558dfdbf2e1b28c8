"""Patterns in gitignore syntax: a tree's `.gitignore` files, those of one clone or user, and the config's."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from memlint.tree import paths
from memlint.tree.git import Git


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        self._spec = None
        if lines := [line for line in lines if line.strip() and not line.startswith("#")]:
            from pathspec import GitIgnoreSpec

            patterns: list[Any] = []
            for line in lines:
                with suppress(ValueError, re.error):  # Git passes over a malformed pattern too.
                    patterns += GitIgnoreSpec.from_lines([line]).patterns
            self._spec = GitIgnoreSpec(patterns)

    def verdict(self, path: str) -> bool | None:
        """False where a `!` pattern decides, and None where no pattern does."""
        if self._spec is None:
            return None
        if not path.endswith("/"):
            return self._spec.check_file(path).include
        # `check_file` ranks a pattern for files over one for folders, and so would never let `!*/` follow `*`.
        return next((pattern.include for pattern in reversed(self._spec.patterns) if pattern.match_file(path)), None)

    def match(self, path: str) -> bool:
        return bool(self.verdict(path))


class PersonalExcludes:
    """What git ignores only here: by the user's global file, and by the clone's `info/exclude`."""

    def __init__(self, git: Git) -> None:
        self._git = git

    def match(self, path: str) -> bool:
        """Only what exists can match, so that one user's settings hide no dead link that everyone else sees."""
        return os.path.lexists(os.path.join(self._git.root, path)) and self._patterns.match(path)

    @cached_property
    def _patterns(self) -> Patterns:
        git = self._git
        usual = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git", "ignore")
        of_user = git.attempt("config", "--path", "--default", usual, "core.excludesFile") or ""
        of_clone = git.run("rev-parse", "--git-path", "info/exclude")
        lines: list[str] = []
        for file in (of_user, of_clone):  # The later one overrules the earlier.
            with suppress(OSError):
                lines += Path(git.root, file.removesuffix("\n")).read_text("utf-8-sig", "surrogateescape").splitlines()
        return Patterns(lines)


class IgnoreRules:
    def __init__(self, read_gitignore: Callable[[str], str], personal: PersonalExcludes | None = None) -> None:
        self._read_gitignore, self._personal = read_gitignore, personal
        self._patterns: dict[str, Patterns] = {}
        self._folders: dict[str, bool] = {"": False}

    def ignores(self, path: str, *, is_folder: bool) -> bool:
        for folder in reversed(list(paths.ancestors(path))):
            if folder not in self._folders:
                self._folders[folder] = self._matches(folder, "/")
            if self._folders[folder]:
                return True
        return self._matches(path, "/" if is_folder else "")

    def _matches(self, path: str, suffix: str) -> bool:
        for folder in paths.ancestors(path):
            if folder not in self._patterns:
                self._patterns[folder] = Patterns(self._read_gitignore(folder).splitlines())
            verdict = self._patterns[folder].verdict(paths.below(path, folder) + suffix)
            if verdict is not None:
                return verdict
        return self._personal is not None and self._personal.match(path + suffix)
