"""Time the language server from a keystroke to its diagnostics, and watch its memory. Needs Linux."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import generate

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from editor import Editor

NOTE = ".claude/agent-memory/agent-7/note-7.md"


def megabytes(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def seconds_of(command: list[str], folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rumdl", default="rumdl")
    parser.add_argument("--edits", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = generate(Path(scratch, "base"), stores=20, notes=100)
        yardstick = statistics.median(seconds_of([arguments.rumdl, "check", "--no-cache", "."], root) for _ in range(3))
        editor, text = Editor(root, {**os.environ, "XDG_CACHE_HOME": scratch}, patience=900), (root / NOTE).read_text()
        editor.open(NOTE, text)
        editor.diagnostics(NOTE)
        times, sizes = [], []
        for number in range(arguments.edits):
            started = time.perf_counter()
            editor.change(NOTE, f"{text}\nSee `name_{number}` and [this](gone-{number}.md).\n")
            editor.diagnostics(NOTE, "dead-link")
            times.append(time.perf_counter() - started)
            sizes.append(megabytes(editor.server.pid))
        editor.close()
    median, slow, fifth = statistics.median(times), statistics.quantiles(times, n=20)[-1], len(sizes) // 5
    print(f"keystroke: {median:.3f} s, {median / yardstick:.3f} of rumdl's {yardstick:.2f} s; 95% within {slow:.3f} s")
    print("peak megabytes in each fifth:", *(f"{max(sizes[n * fifth : (n + 1) * fifth]):.0f}" for n in range(5)))


if __name__ == "__main__":
    main()
