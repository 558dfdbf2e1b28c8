"""Where the CPU time of one run goes, with that of its git processes: `python benchmarks/shares.py check --no-cache`.

Run it in the repository to check, with memlint's own arguments. It needs Linux or macOS.
"""

import contextlib
import io
import resource
import signal
import sys
from collections import Counter
from importlib import import_module
from types import FrameType

from timing import print_head, print_row

PARTS = {
    "<module>": "Start-up",
    "Session._checker": "Listing the files",
    "Discovery.stores": "Listing the files",
    "Library.load": "Reading the notes",
    "rare_fact.<locals>.remembered": "Reading the notes",
    "Log.timeline": "Changed paths",
    "Archive.dropping_name": "Diffs of the code",
    "Archive._rows": "Old manifests",
    "Sources.holders": "Names in the code",
    "Writings.of": "Rules and witnesses",
    "lint": "Rules and witnesses",
}
"""By function. The innermost one on the stack counts."""
SECONDS_PER_SAMPLE = 0.001


def cpu_seconds() -> float:
    """A git process counts from the moment that it ends."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def part_of(frame: FrameType | None) -> str:
    names = []
    while frame and frame.f_code.co_filename != __file__:
        names.append(frame.f_code.co_qualname)
        frame = frame.f_back
    if "Archive.dropping_name" in names:  # It shares `_rows` with the manifests.
        names = [name for name in names if name != "Archive._rows"]
    return next((PARTS[name] for name in names if name in PARTS), "Other")


def main() -> None:
    seconds = Counter(dict.fromkeys((*PARTS.values(), "Other"), 0.0) | {"Start-up": cpu_seconds()})

    def sample(_: int, frame: FrameType | None) -> None:
        seconds[part_of(frame)] += cpu_seconds() - seconds.total()

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_SAMPLE, SECONDS_PER_SAMPLE)
    with contextlib.redirect_stdout(io.StringIO()):
        import_module("memlint.cli").main(sys.argv[1:])
    signal.setitimer(signal.ITIMER_PROF, 0)
    print_head(*seconds)
    print_row(*(f"{part:.2f}" for part in seconds.values()))


if __name__ == "__main__":
    main()
