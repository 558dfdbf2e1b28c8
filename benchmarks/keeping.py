"""Run housekeeping on copies of real memory and look for lost text: `python benchmarks/keeping.py CLONES`.

The check reads Markdown with markdown-it-py alone, and shares no code with memlint's own.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from markdown_it import MarkdownIt

Snapshot = dict[str, bytes]
_PARSER = MarkdownIt("commonmark").enable("table")
_BLOCKS = ("list_item_open", "paragraph_open", "heading_open", "fence", "code_block", "html_block", "tr_open")
_TARGET = re.compile(r"""(?<=\]\()(?!https?:)[^)\s]*|(?<=src=")[^"]*|(?<=href=")[^"]*|[\w./~-]*\.(?:md|png|py)\b""")
_ADDED = re.compile(r" ?\[\[[^\]]*\]\]|~~|\d{4}-\d\d-\d\d \[pruned\]: ")


def essence(text: str) -> str:
    """Without what a fix may change or add: targets, line breaks, strikes, wiki-links and the stamp of pruning."""
    return " ".join(_ADDED.sub("", _TARGET.sub("", text.removeprefix("\ufeff"))).split())


def blocks_of(content: bytes) -> list[str]:
    """Each item with all that it holds, and each other block."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    text = re.sub(r"\A---\n(.*?)\n---\n", lambda found: found[1].replace("\n", "\n\n") + "\n\n", text, flags=re.DOTALL)
    lines = text.split("\n")
    maps = (token.map for token in _PARSER.parse(text) if token.type in _BLOCKS and token.map)
    placed = dict.fromkeys((start, essence("\n".join(lines[start:end]))) for start, end in maps)
    return [block for _, block in placed]


def missing(blocks: Iterable[str], after: Snapshot) -> list[str]:
    """The blocks that stand in fewer places than they are listed."""
    everything = "\n".join(essence(content.decode("utf-8", "replace")) for content in after.values())
    return [block for block, times in Counter(blocks).items() if block and everything.count(block) < times]


def lost_blocks(before: Snapshot, after: Snapshot) -> list[str]:
    """Indexes that say that they are generated are left out."""
    changed = [name for name in before if before[name] != after.get(name) and name.endswith(".md")]
    written = {name: content for name, content in after.items() if content != before.get(name)}
    by_hand = (name for name in changed if b"<!-- Auto-generated" not in before[name][:300])
    return missing((block for name in by_hand for block in blocks_of(before[name])), written)


def snapshot(root: Path) -> Snapshot:
    files = (path for path in root.rglob("*") if path.suffix in (".md", ".json") and path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files if ".git" not in path.parts}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--memlint", default="memlint", help="the build to run")
    parser.add_argument("--today", help="the default is the day of each clone's last commit")
    arguments = parser.parse_args()
    faults = 0
    for clone in arguments.clones:
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(clone, Path(scratch, "copy"), symlinks=True)
            last = subprocess.check_output(["git", "log", "-1", "--format=%as"], cwd=copy, text=True).strip()
            command = [arguments.memlint, "fix", "--housekeeping", "--today", arguments.today or last]
            before = snapshot(copy)
            subprocess.run(command, cwd=copy, check=True, capture_output=True)
            after = snapshot(copy)
            subprocess.run(command, cwd=copy, check=True, capture_output=True)
            settles = snapshot(copy) == after
            subprocess.run([arguments.memlint, "fix", "--undo"], cwd=copy, check=False, capture_output=True)
            undoes = snapshot(copy) == before
        lost = lost_blocks(before, after)
        changed = sum(before.get(name) != after.get(name) for name in before.keys() | after.keys())
        print(
            f"{clone.name}: {changed} files changed, {len(lost)} blocks missing, settles: {settles}, undoes: {undoes}"
        )
        print("".join(f"  {block[:150]}\n" for block in lost), end="")
        faults += len(lost) + (not settles) + (not undoes)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
