"""Telling from names alone that a change cannot make memory wrong. The hook runs this first, so it imports little."""

import os

from memlint.systems import SYSTEMS
from memlint.tree.git import SUBMODULE_MODE, SYMLINK_MODE, Git, split_raw_diff

CONFIG_NAMES = ("memlint.toml", "pyproject.toml")
_NAMES = {*CONFIG_NAMES, ".gitignore", "package.json", "gnumakefile"}
_ENDINGS = (".md", ".markdown", ".mdc", ".cursorrules", ".clinerules", ".mk", ".just", "justfile")


def may_matter(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    if name in _NAMES or name.endswith(_ENDINGS) or name.startswith("makefile"):
        return True
    return any(system.wakes_for(f"/{path}") for system in SYSTEMS.values())


def staged_change_may_matter(git: Git) -> bool:
    changes = split_raw_diff(git.run("diff", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none"))
    for (old_mode, new_mode, _, _, status), (path,) in changes:
        is_new_link = new_mode == SYMLINK_MODE or (old_mode != new_mode and old_mode in (SYMLINK_MODE, SUBMODULE_MODE))
        if status == "D" or is_new_link or may_matter(f"{os.path.basename(git.root)}/{path}"):
            return True
    return any(_config_names_any(git, name, [path for _, (path,) in changes]) for name in CONFIG_NAMES)


def _config_names_any(git: Git, config_name: str, changed: list[str]) -> bool:
    """`[[sync]]` may name a file of any kind."""
    location = os.path.join(git.root, config_name)
    if not os.path.isfile(location) or os.path.islink(location):
        return False
    with open(location, "rb") as file:
        declared = file.read().partition(b"sync")[2]
    return any(os.fsencode(path) in declared for path in changed)
