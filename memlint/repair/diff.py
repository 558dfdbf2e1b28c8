"""A plan as a unified diff."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence

from memlint.parse.quoting import printable
from memlint.parse.secrets import redact
from memlint.repair.writes import Write, net_changes


def unified_diff(writes: Sequence[Write], shown: Callable[[str], str], secrets: Sequence[str]) -> Iterator[str]:
    """A diff that applies as a patch, unless a secret or a control character had to be masked."""
    for path, before, after, *_ in net_changes(writes):
        tab = "\t" if " " in shown(path) else ""  # Tells `patch` where such a name ends.
        yield f"--- {'/dev/null' if before is None else printable(f'a/{shown(path)}') + tab}\n"
        yield f"+++ {'/dev/null' if after is None else printable(f'b/{shown(path)}') + tab}\n"
        for line in list(difflib.unified_diff(_lines(before), _lines(after)))[2:]:
            text = line.removesuffix("\n").removesuffix("\r")
            ending = line[len(text) :]
            yield printable(redact(text, secrets)) + ending
            if not ending.endswith("\n"):
                yield "\n\\ No newline at end of file\n"


def _lines(content: bytes | None) -> list[str]:
    return re.findall(r"[^\n]*+\n|[^\n]++", (content or b"").decode("utf-8"))
