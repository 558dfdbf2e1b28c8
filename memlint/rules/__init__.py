"""The rules that hold for every memory system. A rule is a pure function from a store to faults."""

from collections.abc import Sequence
from types import ModuleType

from memlint.claims import kinds, stale_notes
from memlint.rules.agreement import copies, expiry, sync
from memlint.rules.budget import loading, size
from memlint.rules.integrity import damage, structured, suppression
from memlint.rules.references import imports, orphans

FAMILIES: dict[str, Sequence[ModuleType]] = {
    "References": (*kinds.MODULES, stale_notes, imports, orphans),
    "Loading and budget": (size, loading),
    "Integrity": (damage, structured, suppression),
    "Agreement and time": (copies, sync, expiry),
}
