"""Which rules run, and where."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from memlint.config import Config, unknown_name
from memlint.errors import MemlintError
from memlint.rules import CHORES, RULES
from memlint.rules.base import Rule
from memlint.tree.ignore import Patterns


def expand(patterns: Iterable[str], source: str) -> set[str]:
    """The IDs that rule IDs and globs stand for."""
    ids = set()
    for pattern in patterns:
        matching = {id for id in (*RULES, *CHORES) if fnmatchcase(id, pattern)}
        if not matching:
            raise MemlintError(f"{source}: {unknown_name('rule', pattern, RULES)}")
        ids |= matching
    return ids


class Selection:
    def __init__(self, config: Config, select: Sequence[str] | None = None, ignore: Sequence[str] = ()) -> None:
        """`select` replaces the config's choice of rules, and `ignore` adds to it."""
        everything = {*RULES, *CHORES}
        ids = everything if config.select is None else expand(config.select, config.source)
        ids -= expand(config.ignore, config.source)
        if select is not None:
            ids = expand(select, "--select")
        ids -= expand(ignore, "--ignore")
        self.rules: list[Rule] = [rule for rule in RULES.values() if rule.id in ids]
        self.chores: list[Rule] = [chore for chore in CHORES.values() if chore.id in ids]
        self._per_file = [
            (Patterns([pattern]), expand(names, config.source)) for pattern, names in config.per_file_ignores.items()
        ]

    def is_off(self, rule_id: str, path: str) -> bool:
        return any(rule_id in ids and pattern.match(path) for pattern, ids in self._per_file)
