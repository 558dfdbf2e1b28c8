"""Time memlint on generated repositories, against yardsticks from the same run: `python benchmarks/speed.py`.

They have what real ones seldom do: very many notes, and a history that can be made ten times as long.
"""

import statistics
import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from corpus import generate, generate_history, git
from timing import AT_A_COMMIT, Cost, install, measure, options, print_head, print_row

COMMITS, NOTES = 1000, 100
USUAL = f"Check, {COMMITS:,} commits and {NOTES} notes"
# The case, its yardstick and the greatest ratio that meets the target.
TARGETS = (
    ("Hook, a constant changed", "Bare Python", 4),
    ("Hook, a note edited", "rumdl", 1),
    ("Hook, a file deleted that every store names", "rumdl", 1),
    ("Ten times the commits", USUAL, 11),
    ("Ten times the notes", USUAL, 11),
)
_EDITS = count(1000)


class Case(NamedTuple):
    folder: Path
    command: list[str | Path]
    prepare: Callable[[], object] = lambda: None


def cases(scratch: Path, programs: Path) -> dict[str, Case]:
    root = generate(scratch / "stores", stores=20, notes=100)
    hook, check = [programs / "memlint", "hook"], [programs / "memlint", "check", "--no-cache"]

    def stage(path: str, edit: Callable[[str], str] | None) -> None:
        """The hook first sees the last commit, as it would have when that was made. No edit removes the file."""
        git(root, "reset", "-q", "--hard")
        measure(hook, root, scratch, AT_A_COMMIT)
        if edit:
            (root / path).write_text(edit((root / path).read_text()))
        git(root, "add" if edit else "rm", path)

    source, note = "src/module_7.py", ".claude/agent-memory/agent-7/note-7.md"
    return {
        "Bare Python": Case(root, [programs / "python", "-c", "pass"]),
        "rumdl": Case(root, [programs / "rumdl", "check", "--no-cache", "."]),
        TARGETS[0][0]: Case(root, hook, lambda: stage(source, lambda _: f"NUMBER = {next(_EDITS)}\n")),
        TARGETS[1][0]: Case(root, hook, lambda: stage(note, lambda text: f"{text}\nEdit {next(_EDITS)}.\n")),
        TARGETS[2][0]: Case(root, hook, lambda: stage(source, None)),
        USUAL: Case(generate_history(scratch / "usual", COMMITS, NOTES), check),
        TARGETS[3][0]: Case(generate_history(scratch / "commits", 10 * COMMITS, NOTES), check),
        TARGETS[4][0]: Case(generate_history(scratch / "notes", COMMITS, 10 * NOTES), check),
    }


def main() -> None:
    arguments = options(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        every = cases(scratch, arguments.programs or install(scratch / "venv", "rumdl"))
        runs: dict[str, list[Cost]] = {name: [] for name in every}
        for _ in range(arguments.rounds):
            for name, (folder, command, prepare) in every.items():
                prepare()
                runs[name].append(measure(command, folder, scratch, AT_A_COMMIT if "hook" in command else {}))
    seconds = {name: statistics.median(cost.seconds(arguments.cpu) for cost in costs) for name, costs in runs.items()}
    peaks = {name: round(max(cost.megabytes for cost in costs)) for name, costs in runs.items()}
    print_head("Case", "Seconds", "MB", "Against", "Seconds", "MB", "Ratio", "Target")
    for name, yardstick, target in TARGETS:
        ours, theirs = seconds[name], seconds[yardstick]
        ratio = f"{ours / theirs:.2f}"
        print_row(name, f"{ours:.3f}", peaks[name], yardstick, f"{theirs:.3f}", peaks[yardstick], ratio, target)


if __name__ == "__main__":
    main()
