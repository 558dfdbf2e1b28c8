"""Every rule there is. A system's rules are loaded only when one of its stores is found, or all are asked for."""

from collections.abc import Iterable
from functools import cache
from types import ModuleType

from memlint.model.rule import Rule
from memlint.rules import FAMILIES
from memlint.systems import SYSTEMS


def _declared_in(modules: Iterable[ModuleType]) -> list[Rule]:
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Rule) and value.check.__module__ == module.__name__
    ]


GENERAL = {rule.id: rule for modules in FAMILIES.values() for rule in _declared_in(modules)}


def rules_for(layout: str) -> list[Rule]:
    """The rules and chores that apply to a store of this layout."""
    return [*GENERAL.values(), *_declared_in(SYSTEMS[layout].layout.modules)]


@cache
def groups() -> dict[str, list[Rule]]:
    """All rules and chores, by the title of their family or system."""
    layouts = sorted((system.layout for system in SYSTEMS.values()), key=lambda layout: layout.title)
    every = FAMILIES | {layout.title: layout.modules for layout in layouts if layout.modules}
    return {title: _declared_in(modules) for title, modules in every.items()}


@cache
def all_rules() -> dict[str, Rule]:
    return {rule.id: rule for rules in groups().values() for rule in rules if not rule.is_chore}


def find_rule(id: str) -> Rule | None:
    return GENERAL.get(id) or all_rules().get(id)
