"""Which of a workspace's skills OpenClaw skips, by the loader of version 2026.9.6."""

from collections.abc import Iterator

from memlint.parse.data.yaml_data import parse_yaml
from memlint.parse.document import Document
from memlint.parse.frontmatter import frontmatter, values
from memlint.patterns import regex
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths

SKILL = "SKILL.md"
MAX_BYTES = 256_000
MAX_DEPTH = 6
_FOLDERS = ("skills", ".agents/skills")
_FREE_TEXT = regex(r"(?m)^(?:description|read_when|summary):.*+(?:\n(?:[ \t].*+)?$)*+")
"""OpenClaw puts these values in quotes itself if they do not parse."""
_DESCRIPTION = regex(r"(?m)^description:(?:[ \t]*+\S|\s*?\n[ \t]++\S)")


def skipped_skills(store: Workspace) -> Iterator[tuple[str, str]]:
    """The path of each, and what is wrong with it. A folder with a `SKILL.md` is not searched any deeper."""
    files = store.tree.files
    for top in (paths.join(store.root, folder) for folder in _FOLDERS):
        for path in sorted(path for path in files if path.lower().endswith("/skill.md") and paths.is_within(path, top)):
            folders = [folder for folder in paths.ancestors(path) if paths.is_within(folder, top)]
            is_inner = any(f"{folder}/{SKILL}" in files and f"{folder}/{SKILL}" != path for folder in folders)
            if is_inner or len(folders) > MAX_DEPTH or "/node_modules/" in path or store.project.is_excluded(path):
                continue
            if paths.basename(path) != SKILL:
                yield path, f"a name other than `{SKILL}`"
            elif (document := store.project.document(path)) and (flaw := _flaw(document)):
                yield path, flaw


def _flaw(document: Document) -> str:
    block = frontmatter(document)
    if len(document.content) > MAX_BYTES:
        return f"over {MAX_BYTES:,} bytes"
    if block is None or block.opening.start:
        return "no frontmatter"
    if not block.is_closed or parse_yaml(_FREE_TEXT.sub("", document[block.inner])).error:
        return "frontmatter that is not valid YAML"
    has_description = values(document).get("description") or _DESCRIPTION.search(document[block.inner])
    return "" if has_description else "no `description`"
