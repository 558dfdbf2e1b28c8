"""The versions that a manifest's spec allows, in the notations of all the package managers."""

import re
from functools import lru_cache
from typing import NamedTuple

from memlint.patterns import regex

Digits = tuple[int, ...]

_COMPARISON = regex(r"(?<![\w.])(- |\^|~[>=]?|[<>!]=?|) ?v?(\d{1,9}+(?:\.\d{1,9}+)*+)(?!\d)")


class Range(NamedTuple):
    lowest: Digits
    beyond: Digits | None
    """The first version above it, if it has an end."""
    sign: str
    """What stands before the lowest version. Empty for a pin."""

    def admits(self, version: Digits) -> bool:
        padded = (*version, 0, 0, 0)
        return version >= self.lowest[: len(version)] and (self.beyond is None or padded < self.beyond)


def digits_of(version: str) -> Digits:
    return tuple(map(int, version.split(".")))


def are_alike(one: Digits, other: Digits) -> bool:
    """Only the digits that both have are compared."""
    return one[: len(other)] == other[: len(one)]


@lru_cache(maxsize=4096)
def ranges_in(spec: str) -> list[Range]:
    """One for each alternative that has a lowest version. `workspace:*` and URLs have none."""
    found = (_range(alternative) for alternative in re.split(r"\|++", spec) if ":" not in alternative)
    return [one for one in found if one]


def _range(alternative: str) -> Range | None:
    bounds = [(sign, digits_of(version)) for sign, version in _COMPARISON.findall(alternative)]
    starts = [(sign, version) for sign, version in bounds if not sign.startswith(("<", "!", "-"))]
    ends = [version if sign == "<" else _after(version) for sign, version in bounds if sign.startswith(("<", "-"))]
    if not starts:
        return None
    sign, lowest = starts[0]
    if ends or sign.startswith(">"):
        return Range(lowest, min(ends, default=None), sign or ">=")
    fixed = {"": len(lowest), "^": 1 if lowest[0] else 2, "~": 2}.get(sign, max(len(lowest) - 1, 1))
    return Range(lowest, _after(lowest[:fixed]), sign)


def _after(version: Digits) -> Digits:
    return (*version[:-1], version[-1] + 1)
