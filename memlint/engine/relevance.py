"""Telling from names alone that a change cannot make memory wrong. The hook runs this first, so it imports little."""

import os

from memlint.parse.code.declarations import can_declare, names_at_stake
from memlint.systems import SYSTEMS
from memlint.tree.git import SUBMODULE_MODE, SYMLINK_MODE, Git, split_raw_diff

MAX_PATHS_IN_A_COMMAND = 200
CONFIG_NAMES = ("memlint.toml", "pyproject.toml")
_NAMES = {*CONFIG_NAMES, ".gitignore", "package.json", "gnumakefile"}
_ENDINGS = (".md", ".markdown", ".mdc", ".cursorrules", ".clinerules", ".windsurfrules", ".mk", ".just", "justfile")


def may_matter(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if name in _NAMES or name.endswith(_ENDINGS) or name.startswith("makefile"):
        return True
    return any(system.wakes_for(f"/{path}") for system in SYSTEMS.values())


def staged_change_may_matter(git: Git, *, use_cache: bool = True, home: bool = False) -> bool:
    """With `home`, there are notes that the index of names does not cover."""
    changes = split_raw_diff(git.run("diff", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none"))
    for (old_mode, new_mode, _, _, status), (path,) in changes:
        is_new_link = new_mode == SYMLINK_MODE or (old_mode != new_mode and old_mode in (SYMLINK_MODE, SUBMODULE_MODE))
        if status == "D" or is_new_link or may_matter(f"{os.path.basename(git.root)}/{path}"):
            return True
    if any(_config_names_any(git, name, [path for _, (path,) in changes]) for name in CONFIG_NAMES):
        return True
    edited = [path for details, (path,) in changes if details[4] == "M" and can_declare(path)]
    if not (at_stake := _names_at_stake(git, edited) if edited else set()):
        return False
    from memlint.engine.name_index import notes_naming

    return home or bool(notes_naming(git, at_stake, use_cache=use_cache))


def _names_at_stake(git: Git, edited: list[str]) -> set[str]:
    """From the changed lines alone, so it may hold names that other lines keep."""
    options = (
        "-U0",
        "--no-renames",
        "--no-prefix",
        "--no-ext-diff",
        "--no-textconv",
        "--text",
        "--diff-filter=M",
        "--",
    )
    named = edited if len(edited) <= MAX_PATHS_IN_A_COMMAND else []
    found: set[str] = set()
    for file in f"\n{git.run('diff', '--cached', *options, *named)}".split("\ndiff --git ")[1:]:
        header, _, hunks = file.partition("\n@@")
        lines = hunks.split("\n")
        old, new = (os.fsencode("\n".join(line[1:] for line in lines if line[:1] == sign)) for sign in "-+")
        found |= names_at_stake(header.rpartition("\n+++ ")[2].strip('\t"'), old, new) if old else set()
    return found


def _config_names_any(git: Git, config_name: str, changed: list[str]) -> bool:
    """`[[sync]]` may name a file of any kind, and a store in `[[stores]]` may have data files."""
    location = os.path.join(git.root, config_name)
    if not os.path.isfile(location) or os.path.islink(location):
        return False
    with open(location, "rb") as file:
        text = file.read()
    declared = text.partition(b"sync")[2]
    if b"stores" in text and any(path.endswith((".json", ".yml", ".yaml", ".log")) for path in changed):
        return True
    return any(os.fsencode(path) in declared for path in changed)
