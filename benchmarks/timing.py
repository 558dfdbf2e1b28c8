"""Timing whole processes, for the benchmarks of speed. Needs Linux or macOS."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
AT_A_COMMIT = {"GIT_INDEX_FILE": ".git/index"}
"""What git sets for a hook."""


class Cost(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    """With those of its children."""
    megabytes: float
    """The peak of the largest process."""

    def seconds(self, cpu: bool) -> float:
        return self.cpu_seconds if cpu else self.wall_seconds


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="CPU time instead of the clock's, for a busy machine")
    parser.add_argument("--programs", type=Path, help="a bin folder to use, instead of a new installation")
    return parser


def install(folder: Path, *others: str) -> Path:
    """The programs of a new environment with memlint in it. An editable install starts more slowly."""
    subprocess.run([sys.executable, "-m", "venv", str(folder)], check=True)
    subprocess.run([str(folder / "bin/pip"), "install", "--quiet", str(REPOSITORY), *others], check=True)
    return folder / "bin"


def measure(command: Sequence[str | Path], folder: Path, home: Path, variables: Mapping[str, str] = {}) -> Cost:
    """`home` holds the cache."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **variables}
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{command[:3]} exited {process.returncode} in {folder}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes)


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*("---" for _ in titles))
