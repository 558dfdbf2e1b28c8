"""Telling a slip from a convention that a store never adopted."""

from collections.abc import Sequence

from memlint.model.changes import Fix
from memlint.model.rule import NOTICE, Fault
from memlint.model.store import Store

NOT_ADOPTED = "the convention"
"""The subject of the one notice."""
MIN_PLACES = 5
MAX_SHARE_THAT_FOLLOWS = 0.2


def once_if_not_adopted(store: Store, faults: Sequence[Fault], places: int, problem: str) -> Sequence[Fault]:
    """The faults, or one notice with all their fixes if nearly every place has one. `problem` follows `9 of 10`."""
    if len(faults) < MIN_PLACES or places - len(faults) > MAX_SHARE_THAT_FOLLOWS * places:
        return faults
    parts = tuple((fault.path, fault.fix) for fault in faults if fault.fix)
    changes = tuple(change for _, fix in parts for change in fix.changes)
    merged = Fix(parts[0][1].kind, "adopt the convention", changes, parts=parts) if parts else None
    message = f"this store does not follow the convention: {len(faults)} of {places} {problem}"
    help = "Adopt the convention, or turn the rule off with `ignore` in the config."
    return [Fault(store.anchor, None, message, NOT_ADOPTED, merged, NOTICE, help)]
