"""Time the hook and a check on real repositories: `python benchmarks/real.py CLONE...`.

Changes are staged in a copy of the index, so a clone gains only a few loose objects.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROUNDS = 5
MEMLINT = [sys.executable, "-m", "memlint"]
SOURCE_SUFFIXES = (".py", ".rs", ".ts", ".js", ".go")


def timings(clone: Path, scratch: Path) -> list[str]:
    plain = {"PATH": os.environ["PATH"], "HOME": str(scratch)}
    staging = plain | {"GIT_INDEX_FILE": str(scratch / "index")}

    def run(*command: str, environment: dict[str, str] = staging, text: str = "") -> str:
        return subprocess.run(command, cwd=clone, env=environment, input=text, capture_output=True, text=True).stdout

    def edit(path: str) -> None:
        text = f"{(clone / path).read_text()}\n# Edit at {time.time_ns()}\n"
        blob = run("git", "hash-object", "-w", "--stdin", text=text).strip()
        run("git", "update-index", "--cacheinfo", f"100644,{blob},{path}")

    def seconds(*arguments: str, stage: Callable[[], object] | None = None) -> str:
        times = []
        for _ in range(ROUNDS):
            shutil.copy(clone / ".git/index", scratch / "index")
            if stage:
                stage()
            started = time.perf_counter()
            run(*MEMLINT, *arguments, environment=staging if stage else plain)
            times.append(time.perf_counter() - started)
        return f"{statistics.median(times):.2f}"

    tracked = run("git", "ls-files", "-z", environment=plain).split("\0")
    listed = {row.partition("\t")[0] for row in run(*MEMLINT, "files", environment=plain).splitlines()}
    notes = [path for path in tracked if path.endswith(".md") and path in listed]
    memory = "".join((clone / note).read_text() for note in notes)
    sources = [path for path in tracked if path.endswith(SOURCE_SUFFIXES)]
    named = max(sources, key=memory.count)
    run(*MEMLINT, "check", environment=plain)
    return [
        clone.name,
        *(f"{count:,}" for count in (len(notes), len(tracked) - 1)),
        f"{int(run('git', 'rev-list', '--count', 'HEAD')):,}",
        seconds("hook", stage=lambda: edit(named)),
        seconds("hook", stage=lambda: edit(max(notes, key=lambda note: note.count("/")))),
        seconds("hook", stage=lambda: run("git", "update-index", "--force-remove", named)),
        seconds("check"),
        seconds("check", "--no-cache"),
    ]


if __name__ == "__main__":
    print("| Repository | Notes | Files | Commits | Source edit | Note edit | Deletion | Check, warm | No cache |")
    print("|---" * 9 + "|")
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            print(f"| {' | '.join(timings(Path(name).resolve(), Path(temporary)))} |")
