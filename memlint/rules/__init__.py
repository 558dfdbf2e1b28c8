"""The registry. A rule is a pure function from a store to faults."""

from memlint.rules import (
    budget,
    claude_index,
    commands,
    expiry,
    globs,
    integrity,
    links,
    paths,
    state,
    structured,
    suppression,
)
from memlint.rules.base import Rule

_GROUPS = {
    "References": (links, paths, commands, claude_index, globs),
    "Budget": (budget,),
    "State that belongs in a tracker": (state,),
    "Integrity": (integrity, structured, suppression),
    "Agreement and time": (expiry,),
}
GROUPS: dict[str, list[Rule]] = {
    title: [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Rule) and value.check.__module__ == module.__name__
    ]
    for title, modules in _GROUPS.items()
}
RULES: dict[str, Rule] = {rule.id: rule for rules in GROUPS.values() for rule in rules}
CHORES: dict[str, Rule] = {}
"""Housekeeping that no finding calls for. Only `fix` runs these."""
