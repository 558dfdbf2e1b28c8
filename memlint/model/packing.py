"""Faults as JSON values, and back."""

from typing import Any, get_args

from memlint.model.changes import Change, Doubt, Fix, FixKind, Spot
from memlint.model.rule import Fault, Related, Severity
from memlint.parse.document import Span

_RECORDS = {kind.__name__: kind for kind in (Fault, Related, Span, Fix, Doubt, Spot, *get_args(Change))}
_CHOICES = {kind.__name__: kind for kind in (Severity, FixKind)}


def pack(value: Any) -> Any:
    """A record, a choice or a tuple becomes a list that starts with the name of its type."""
    name = type(value).__name__
    if isinstance(value, tuple):
        return [name, *map(pack, value)]
    return [name, value.value] if name in _CHOICES else value


def unpack(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    name, *fields = value
    return tuple(map(unpack, fields)) if name == "tuple" else (_RECORDS | _CHOICES)[name](*map(unpack, fields))
