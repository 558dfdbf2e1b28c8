"""Time memlint on real histories, against yardsticks from the same run: `python benchmarks/real.py CLONE...`.

Each clone's last commits are replayed through the hook, in order and on their own days. The clones are only read.
"""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import AT_A_COMMIT, PLAIN_PARSE, install, measure, print_head, print_row

REPLAYED_COMMITS = 30


class Copy:
    """A clone that is moved from commit to commit. It may lack blobs, which would stop `git checkout`."""

    def __init__(self, clone: Path, root: Path) -> None:
        self.root = root
        subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, root], check=True)
        log = self.git("log", "--first-parent", f"-{REPLAYED_COMMITS + 2}", "--reverse", "--format=%H %cs")
        self.days = dict(line.split() for line in log.splitlines())
        self.commits = list(self.days)

    def git(self, *args: str, stdin: str = "") -> str:
        return subprocess.run(["git", *args], cwd=self.root, input=stdin, capture_output=True, text=True).stdout

    def stage(self, commit: str) -> None:
        """Make the index and the files those of a commit."""
        differing = ("diff-index", "--cached", "--name-only", "--no-renames", "-z", commit)
        for path in self.git(*differing, "--diff-filter=A").split("\0")[:-1]:
            if not (self.root / path).is_dir():
                (self.root / path).unlink(missing_ok=True)
        written = self.git(*differing, "--diff-filter=a")
        self.git("read-tree", "--reset", "-i", commit)
        self.git("checkout-index", "--force", "-z", "--stdin", stdin=written)
        self.git("update-index", "-q", "--refresh")

    def check_out(self, commit: str) -> None:
        self.stage(commit)
        self.git("update-ref", "--no-deref", "HEAD", commit)

    def replay(self) -> Iterator[str]:
        """Stages each commit on its parent, and gives its day."""
        self.check_out(self.commits[0])
        for commit in self.commits[1:]:
            self.stage(commit)
            yield self.days[commit]
            self.git("update-ref", "--no-deref", "HEAD", commit)


def hook_times(copy: Copy, programs: Path, home: Path) -> tuple[list[float], list[float]]:
    """The seconds of the hook and of bare Python at each commit. One commit more comes first, to fill the cache."""
    hook, python = [], []
    for day in copy.replay():
        hook.append(measure([programs / "memlint", "hook", "--today", day], copy.root, home, AT_A_COMMIT).seconds)
        python.append(measure([programs / "python", "-c", "pass"], copy.root, home).seconds)
    return hook[1:], python[1:]


def check_times(copy: Copy, programs: Path) -> list[float]:
    """The seconds of the yardstick, of a first check and of a check one commit later, and the first one's megabytes."""
    check = [programs / "memlint", "check"]
    copy.check_out(copy.commits[-2])
    files = subprocess.run([programs / "memlint", "files", "--no-cache"], cwd=copy.root, capture_output=True, text=True)
    notes = [path for row in files.stdout.splitlines() if (path := row.partition("\t")[0]).endswith(".md")]
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        log = measure(["git", "log", "--raw", "--no-renames"], copy.root, home)
        parse = measure([programs / "python", "-c", PLAIN_PARSE, *notes], copy.root, home)
        first = measure(check, copy.root, home)
        copy.check_out(copy.commits[-1])
        return [log.seconds + parse.seconds, first.seconds, measure(check, copy.root, home).seconds, first.megabytes]


def hook_ratios(hook: list[float], python: list[float]) -> list[str]:
    slow = statistics.quantiles(hook, n=20, method="inclusive")[-1]
    return [f"{seconds:.3f} ({seconds / statistics.median(python):.1f})" for seconds in (statistics.median(hook), slow)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="of the checks")
    parser.add_argument("--programs", type=Path, help="a bin folder with memlint, instead of a new one")
    arguments = parser.parse_args()
    all_hook, all_python = [], []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        programs = arguments.programs or install(scratch / "venv")
        print_head("Repository", "Yardstick", "First check", "One commit later", "Peak MB", "Hook, median", "95%")
        for clone in arguments.clones:
            copy = Copy(clone, scratch / clone.resolve().name)
            hook, python = hook_times(copy, programs, scratch)
            all_hook += hook
            all_python += python
            rounds = [check_times(copy, programs) for _ in range(arguments.rounds)]
            yardstick, first, later, peak = map(statistics.median, zip(*rounds, strict=True))
            checks = f"{first:.2f} ({first / yardstick:.1f})", f"{later:.2f} ({later / first:.2f})"
            print_row(copy.root.name, f"{yardstick:.2f}", *checks, round(peak), *hook_ratios(hook, python))
    print_row("All commits", "", "", "", "", *hook_ratios(all_hook, all_python))
    print(f"\nBare Python: {statistics.median(all_python):.4f} s")


if __name__ == "__main__":
    main()
