"""The rules that hold for every memory system. A rule is a pure function from a store to faults."""

from collections.abc import Sequence
from types import ModuleType

from memlint.rules.agreement import copies, expiry, sync
from memlint.rules.budget import loading, size
from memlint.rules.integrity import damage, structured, suppression
from memlint.rules.references import commands, drawings, links, names, orphans, paths

FAMILIES: dict[str, Sequence[ModuleType]] = {
    "References": (links, paths, names, drawings, commands, orphans),
    "Loading and budget": (size, loading),
    "Integrity": (damage, structured, suppression),
    "Agreement and time": (copies, sync, expiry),
}
