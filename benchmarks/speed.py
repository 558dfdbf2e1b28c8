"""Time whole memlint processes against their yardsticks: `python benchmarks/speed.py`. Needs Linux or macOS."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from corpus import generate, git

REPOSITORY = Path(__file__).resolve().parent.parent
PLAIN_PARSE = """
from pathlib import Path
from markdown_it import MarkdownIt
parser = MarkdownIt("commonmark").enable("table")
for path in Path(".claude").rglob("*.md"):
    parser.parse(path.read_text())
"""
# The case, its yardstick and the greatest ratio that meets the target.
TARGETS = (
    ("hook, no memory touched", "python -c pass", 4),
    ("hook, one note edited", "rumdl", 0.5),
    ("hook, a file deleted that every store names", "rumdl", 1),
    ("check, warm cache", "rumdl", 0.5),
    ("check, one note edited", "rumdl", None),
    ("check, after a commit", "rumdl", None),
    ("check, no cache", "markdown-it-py", 0.8),
    ("ten times the stores", "check, no cache", 12),
    ("ten times the notes in one store", "check, no cache", 12),
)
_EDITS = count()


class Case(NamedTuple):
    folder: Path
    command: list[str]
    prepare: Callable[[], None] = lambda: None


def install(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", str(folder)], check=True)
    subprocess.run([str(folder / "bin/pip"), "install", "--quiet", str(REPOSITORY), "rumdl"], check=True)
    return folder / "bin"


def stage_edit(root: Path, path: str) -> None:
    """The content is new each time, so the cache has never seen it."""
    git(root, "reset", "-q", "--hard")
    with (root / path).open("a") as file:
        file.write(f"\n# Edit {next(_EDITS)} at {time.time_ns()}\n")
    git(root, "add", path)


def stage_deletion(root: Path) -> None:
    git(root, "reset", "-q", "--hard")
    git(root, "rm", "-q", "src/module_7.py")


def commit_edit(root: Path) -> None:
    stage_edit(root, "src/module_8.py")
    git(root, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Edit")


def cases(scratch: Path, programs: Path, *, with_scale: bool) -> dict[str, Case]:
    root = generate(scratch / "base", stores=20, notes=100)
    python, memlint = str(programs / "python"), str(programs / "memlint")
    note = ".claude/agent-memory/agent-7/note-7.md"
    found = {
        "python -c pass": Case(root, [python, "-c", "pass"]),
        "hook, no memory touched": Case(root, [memlint, "hook"], lambda: stage_edit(root, "src/module_7.py")),
        "rumdl": Case(root, [str(programs / "rumdl"), "check", "--no-cache", "."]),
        "check, warm cache": Case(root, [memlint, "check"]),
        "check, one note edited": Case(root, [memlint, "check"], lambda: stage_edit(root, note)),
        "hook, one note edited": Case(root, [memlint, "hook"], lambda: stage_edit(root, note)),
        "hook, a file deleted that every store names": Case(root, [memlint, "hook"], lambda: stage_deletion(root)),
        "markdown-it-py": Case(root, [python, "-c", PLAIN_PARSE], lambda: git(root, "reset", "-q", "--hard")),
        "check, no cache": Case(root, [memlint, "check", "--no-cache"]),
        "check, after a commit": Case(root, [memlint, "check"], lambda: commit_edit(root)),
    }
    if with_scale:
        for name, shape in (("ten times the stores", (200, 100)), ("ten times the notes in one store", (1, 20_000))):
            found[name] = Case(generate(scratch / name, *shape), [memlint, "check", "--no-cache"])
    return found


def measure(case: Case, environment: dict[str, str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    case.prepare()
    at_commit = {"GIT_INDEX_FILE": ".git/index"} if "hook" in case.command else {}
    started = time.perf_counter()
    process = subprocess.Popen(
        case.command, cwd=case.folder, env=environment | at_commit, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{case.command} exited {process.returncode}")
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-scale", action="store_true", help="leave out the two slow cases of 20,000 notes")
    parser.add_argument("--programs", type=Path, help="a bin folder with memlint and rumdl, instead of a new one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        every = cases(scratch, arguments.programs or install(scratch / "venv"), with_scale=not arguments.no_scale)
        environment = {"PATH": os.environ["PATH"], "HOME": str(scratch)}
        measure(every["check, warm cache"], environment)
        runs: dict[str, list[tuple[float, float]]] = {name: [] for name in every}
        for _ in range(arguments.rounds):
            for name, case in every.items():
                runs[name].append(measure(case, environment))
    seconds = {name: statistics.median(run[0] for run in found) for name, found in runs.items()}
    print("| Case | Seconds | Yardstick | Seconds | Ratio | Target | Peak MB |\n|---|---|---|---|---|---|---|")
    for name, yardstick, target in TARGETS:
        if name in seconds:
            ours, theirs, peak = seconds[name], seconds[yardstick], max(run[1] for run in runs[name])
            cells = (name, f"{ours:.3f}", yardstick, f"{theirs:.3f}", f"{ours / theirs:.2f}", target or "", round(peak))
            print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
