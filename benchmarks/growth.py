"""Look for text on which memlint's time grows faster than the text: `python benchmarks/growth.py`.

Each piece is repeated to two sizes in every kind of memory file, and checked in-process.
"""

import contextlib
import json
import sys
import tempfile
import time
from pathlib import Path

from memlint.cli import main

SIZES = (6_000, 24_000)
SUSPICIOUS_RATIO = 8
"""Four times the text should take four times as long, and a quadratic step makes that sixteen."""
NOTICEABLE_SECONDS = 0.6
PIECES = (
    *'a1 [(<`*_~|#-@\\:/."{\t😀',
    *(
        "a ",
        "a/",
        "a.",
        "a-",
        "../",
        "[a]",
        "[[a]] ",
        "[a](",
        "[a](b.md) ",
        "`a` ",
        "<!--",
        "<a ",
        "~~a",
        "://a:",
        "token: ",
    ),
    *(
        "src/a.py ",
        "@a.md ",
        "A-1 ",
        "why ",
        "2026-01-01 ",
        "(until 2026-01) ",
        "(a) ",
        "make a;",
        "last:",
        "North Apiary ",
        "在a/b.py中",
        "Go 1.2 (",
        "`a.py:1` ",
        "3 files in `a/` ",
        "mem:a ",
    ),
    *(
        "\n",
        "a\n",
        "- a\n",
        "- [x] a\n",
        "# a\n",
        "## Pond pump\na\n",
        "### A b\n",
        "| a.md | b |\n",
        "├── a.md\n",
        "a: b: c\n",
    ),
    *(
        "- one two three four five six seven eight\n",
        "- 2026-01-01 [a]: b\n",
        "- [ ] a b c\n",
        "- a DONE\n",
        "- src/a.py\n",
    ),
    *(
        "<!-- memlint: ignore[a] -->\n",
        "**a:** b\n",
        "</content>\n",
        "<<<<<<< a\n",
        "- [a](memory/a.md)\n",
        "[a]: b\n",
        "token: a1B2c3D4e5F6g7\n",
        "| `expires: 2026-01-01` | noise |\n",
        "- [x] [a](memory/a.md)\n",
    ),
)
OPENINGS = {
    ".claude/agent-memory/a/MEMORY.md": "",
    ".claude/agent-memory/a/topic.md": "---\nname: a\n",
    "CLAUDE.md": "## Project Context (via Nemp Memory)\n| File | b |\n|---|---|\n| CLAUDE.md |\n",
    "claw/MEMORY.md": "",
    "claw/TODO.md": "```\n",
    "claw/memory/2026-06-14.md": "",
    "cog/memory/hot-memory.md": "- ",
    "cog/memory/a/entities.md": "### North Apiary\n",
    "cog/memory/a/observations.md": "- ",
    "cog/memory/a/action-items.md": "- [ ] ",
    "cog/memory/a/INDEX.md": "",
    "vault/Projects/a/_context.md": "## Active Reasoning Artifacts\n| Artifact | Priority |\n|---|---|\n",
    "Makefile": "",
    "justfile": "",
}
FIXED = {"claw/SOUL.md": "", "claw/memory/a.md": "", "src/b.py": "", "AGENTS.md": "`make x1` `just x1`"}


def seconds(piece: str, size: int) -> float:
    text = piece * (size // len(piece))
    files = FIXED | {name: opening + text + "\n---\n" for name, opening in OPENINGS.items()}
    files[".nemp/memories.json"] = json.dumps({text: {"value": text, "updated": text}})
    files["claw/cron/jobs.json"] = json.dumps({"jobs": [{"payload": {"message": text}}]})
    with tempfile.TemporaryDirectory() as root, contextlib.chdir(root):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")
        started = time.process_time()
        with open("summary", "w") as summary, contextlib.redirect_stderr(summary):
            status = main(["check", "--no-cache", "--today", "2026-06-15", "--format", "full", "--output", "findings"])
        if status > 1:
            raise SystemExit(f"{piece!r}: {Path('summary').read_text()}")
        return time.process_time() - started


if __name__ == "__main__":
    suspects = 0
    for piece in PIECES:
        small, large = (seconds(piece, size) for size in SIZES)
        if large > NOTICEABLE_SECONDS and large / small > SUSPICIOUS_RATIO:
            suspects += 1
            print(f"{piece!r}: {small:.2f} s, then {large:.2f} s", flush=True)
    print(f"{suspects} of {len(PIECES)} pieces grow suspiciously")
    sys.exit(bool(suspects))
