"""Which of git's renames are proof. Git pairs files by likeness, and boilerplate is alike everywhere."""

import os
from itertools import takewhile

from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.git import Git, split_raw_diff

OPTIONS = ("-M", "--raw", "-z", "--no-abbrev", "--diff-filter=AR", "--no-ext-diff", "--no-textconv")
IDENTICAL = 100
LIKENESS_OF_STRANGERS = 80
"""The least, in percent, for two files that share neither a name nor a folder."""


def proven_renames(raw_diff: str, empty_blob: str) -> dict[str, str]:
    changes = split_raw_diff(raw_diff)
    arrivals = paths.by_basename(names[-1] for _, names in changes)
    proven = {}
    for (_, _, old_blob, _, status), names in changes:
        if status.startswith("R") and old_blob != empty_blob:
            old, new = names
            rivals = [path for path in arrivals.get(paths.composed(paths.basename(old)), ()) if path != new]
            if _is_proof(old, new, int(status[1:]), rivals):
                proven[old] = new
    return proven


def _is_proof(old: str, new: str, likeness: int, rivals: list[str]) -> bool:
    """`rivals` are the other files of the old name that the same change added."""
    if paths.parent(old) == paths.parent(new):
        return True
    shared, best_rival = _shared_tail(old, new), max((_shared_tail(old, rival) for rival in rivals), default=0)
    if shared != best_rival:
        return shared > best_rival
    return likeness >= (IDENTICAL if rivals else LIKENESS_OF_STRANGERS)


def _shared_tail(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def moved_unchanged(git: Git, base: Tree, tree: Tree, gone: set[str]) -> dict[str, str]:
    """The files that were moved without `git mv`, known by content that stands under exactly one new name."""
    suffixes = {os.path.splitext(path)[1] for path in gone}
    new_paths: dict[str, list[str]] = {}
    for path in tree.files.keys() - base.files.keys():
        if os.path.splitext(path)[1] in suffixes:
            # Where git converts line endings, the blob of a file on the disk has only line feeds.
            content = b"" if tree.versions[path] else tree.read_or_empty(path)
            for blob in {tree.blob_id(path), git.object_id("blob", content.replace(b"\r\n", b"\n"))}:
                new_paths.setdefault(blob, []).append(path)
    new_paths.pop(git.object_id("blob", b""), None)
    return {path: found[0] for path in gone if len(found := new_paths.get(base.files[path], [])) == 1}
