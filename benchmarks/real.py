"""Time memlint on real histories, against yardsticks from the same run: `python benchmarks/real.py CLONE...`.

Each clone's last commits are replayed through the hook, in order and on their own days. The clones are only read.
"""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import AT_A_COMMIT, Cost, install, measure, options, print_head, print_row

REPLAYED_COMMITS = 30
PLAIN_PARSE = """
import sys
from markdown_it import MarkdownIt
parser = MarkdownIt("commonmark").enable("table")
for path in sys.argv[1:]:
    parser.parse(open(path, errors="replace").read())
"""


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


def hook_costs(copy: Copy, programs: Path, home: Path) -> list[tuple[Cost, Cost]]:
    """Those of the hook and of bare Python at each commit. One commit more comes first, to fill the cache."""
    return [
        (
            measure([programs / "memlint", "hook", "--today", day], copy.root, home, AT_A_COMMIT),
            measure([programs / "python", "-c", "pass"], copy.root, home),
        )
        for day in copy.replay()
    ][1:]


def check_costs(copy: Copy, programs: Path) -> list[Cost]:
    """Those of the two yardsticks, of a first check, and of a check one commit later."""
    check = [programs / "memlint", "check"]
    copy.check_out(copy.commits[-2])
    files = subprocess.run([programs / "memlint", "files", "--no-cache"], cwd=copy.root, capture_output=True, text=True)
    notes = [path for row in files.stdout.splitlines() if (path := row.partition("\t")[0]).endswith((".md", ".mdc"))]
    commands = (["git", "log", "--raw", "--no-renames"], [programs / "python", "-c", PLAIN_PARSE, *notes], check)
    with tempfile.TemporaryDirectory() as home:
        costs = [measure(command, copy.root, Path(home)) for command in commands]
        copy.check_out(copy.commits[-1])
        return [*costs, measure(check, copy.root, Path(home))]


def hook_cells(costs: list[tuple[Cost, Cost]], cpu: bool) -> list[str]:
    hook, python = ([cost.seconds(cpu) for cost in column] for column in zip(*costs, strict=True))
    slow = statistics.quantiles(hook, n=20, method="inclusive")[-1]
    return [f"{seconds:.3f} ({seconds / statistics.median(python):.1f})" for seconds in (statistics.median(hook), slow)]


def check_cells(rounds: list[list[Cost]], cpu: bool) -> list[str]:
    columns = zip(*rounds, strict=True)
    log, parse, first, later = (statistics.median(cost.seconds(cpu) for cost in column) for column in columns)
    peak = max(costs[2].megabytes for costs in rounds)
    cells = f"{log + parse:.2f}", f"{first:.2f} ({first / (log + parse):.1f})", f"{later:.2f} ({later / first:.2f})"
    return [*cells, f"{peak:.0f}"]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    arguments = parser.parse_args()
    every: list[tuple[Cost, Cost]] = []
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        programs = arguments.programs or install(scratch / "venv")
        print_head("Repository", "Yardstick", "First check", "One commit later", "Peak MB", "Hook, median", "95%")
        for clone in arguments.clones:
            copy = Copy(clone, scratch / clone.resolve().name)
            every += (hook := hook_costs(copy, programs, scratch))
            checks = check_cells([check_costs(copy, programs) for _ in range(arguments.rounds)], arguments.cpu)
            print_row(copy.root.name, *checks, *hook_cells(hook, arguments.cpu))
    print_row("All commits", "", "", "", "", *hook_cells(every, arguments.cpu))
    print(f"\nBare Python: {statistics.median(python.seconds(arguments.cpu) for _, python in every):.4f} s")


if __name__ == "__main__":
    main()
