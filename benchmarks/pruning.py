"""Show that housekeeping takes time in proportion to the entries that it moves: `python benchmarks/pruning.py`."""

import contextlib
import io
import os
import sys
import tempfile
import time
from pathlib import Path

from memlint.cli import main

SIZES = (2_000, 20_000)
GREATEST_RATIO = 15
"""Ten times the entries should take ten times as long, and a quadratic step makes that a hundred."""
TABLE = "## Active Reasoning Artifacts\n\n| Artifact | Priority |\n|---|---|\n"
# For each case: the file, what it starts with, the form of an entry, and the file that marks the store.
CASES = {
    "OpenClaw, finished entries": ("MEMORY.md", "", "- [x] Errand {0}\n- Note {0}\n", "SOUL.md"),
    "OpenClaw, equal entries": ("memory/a.md", "", "- [x] Errand\n", "SOUL.md"),
    "Cog, hot entries": ("memory/a/hot-memory.md", "", "- Errand {0} — DONE\n", "memory/hot-memory.md"),
    "Cog, observations": ("memory/a/observations.md", "", "- 2026-01-05 [a]: Reading {0}\n", "memory/hot-memory.md"),
    "Cog, entities": ("memory/a/entities.md", "", "### Shop {0}\nstatus: inactive\n\n", "memory/hot-memory.md"),
    "Vault, dead rows": ("Projects/a/_context.md", TABLE, "| Guess {0} | noise |\n", "_inbox/.gitkeep"),
}


def seconds(name: str, opening: str, entry: str, marker: str, entries: int) -> float:
    text = opening + "".join(entry.format(number) for number in range(entries))
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as state, contextlib.chdir(root):
        os.environ["XDG_STATE_HOME"] = state
        for path, content in ((name, text), (marker, "")):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(content, encoding="utf-8")
        started = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as said:
            main(["fix", "--housekeeping", "--no-cache", "--today", "2026-06-15"])
        if Path(name).read_text(encoding="utf-8") == text:
            raise SystemExit(f"nothing left {name}: {said.getvalue()[:500]}")
        return time.process_time() - started


if __name__ == "__main__":
    print(f"| Case | {SIZES[0]:,} entries | {SIZES[1]:,} entries | Ratio |\n|---|---|---|---|")
    ratios = []
    for title, case in CASES.items():
        small, large = (seconds(*case, size) for size in SIZES)
        ratios.append(large / small)
        print(f"| {title} | {small:.2f} s | {large:.1f} s | {ratios[-1]:.1f} |", flush=True)
    sys.exit(max(ratios) > GREATEST_RATIO)
