"""Where Claude Code keeps a project's auto memory. The agent hook reads this, so it imports little."""

import json
import os
import re
from collections.abc import Iterator

LAYOUT_NAME = "claude"
DESCRIPTION = "Claude Code's auto memory"
USER_FOLDER, USER_RULES = ".claude", "rules"
MAX_KEY_LENGTH = 200
MAX_FOLDERS_TO_SEARCH = 5000


def config_folder() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser(f"~/{USER_FOLDER}"))


def _units(path: str) -> memoryview:
    return memoryview(path.encode("utf-16", "surrogatepass")[2:]).cast("H")


def _plain(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", "".join(map(chr, _units(path))))


def key_of(project: str) -> str:
    """The name of a project's folder in `projects/`. A long one is cut, and gets a hash of the path."""
    if len(key := _plain(project)) <= MAX_KEY_LENGTH:
        return key
    number = 0
    for unit in _units(project):
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number or not digits:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return f"{key[:MAX_KEY_LENGTH]}-{digits}"


def memory_of(project: str) -> str | None:
    """The folder, whether or not it exists, or None if auto memory is off. `project` is the main checkout.

    Only the user's own settings can move it. Those of a project come with the repository, and cannot be trusted.
    """
    try:
        with open(os.path.join(config_folder(), "settings.json"), encoding="utf-8-sig") as file:
            settings = dict(json.load(file))
    except (OSError, ValueError, TypeError):
        settings = {}
    is_off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").lower() in ("1", "true", "yes", "on")
    if is_off or settings.get("autoMemoryEnabled") is False:
        return None
    moved = settings.get("autoMemoryDirectory")
    if isinstance(moved, str) and (moved.startswith("~/") or os.path.isabs(moved)):
        return os.path.abspath(os.path.expanduser(moved))
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "") if os.environ.get("CLAUDE_CONFIG_DIR") else ""
    return os.path.join(
        config_folder(), "projects", name if re.fullmatch(r"[\w-]{1,64}", name) else key_of(project), "memory"
    )


def folder_of_projects() -> str:
    """It also holds the transcripts, which are never listed or read."""
    return os.path.join(os.path.realpath(config_folder()), "projects")


def every_memory() -> list[str]:
    folders = (os.path.join(entry.path, "memory") for entry in _subfolders(folder_of_projects()))
    return sorted(filter(os.path.isdir, folders))


def project_of(memory: str) -> str | None:
    """The one folder that has this memory. A key loses all punctuation, so the disk has to tell."""
    key = os.path.basename(os.path.dirname(memory))
    drive = re.match(r"([A-Za-z])--", key) if os.name == "nt" else None
    waiting, found = [f"{drive[1]}:\\" if drive else os.sep], []
    for folder in waiting:  # The list grows on the way.
        if key_of(folder) == key:
            found.append(folder)
        elif len(waiting) < MAX_FOLDERS_TO_SEARCH:
            below = (entry.path for entry in _subfolders(folder))
            waiting += (path for path in below if f"{key}-".startswith(f"{_plain(path)}-"[:MAX_KEY_LENGTH]))
    return found[0] if len(found) == 1 else None


def _subfolders(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from [entry for entry in entries if entry.is_dir()]
    except OSError:
        return
