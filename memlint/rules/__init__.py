"""The registry. A rule is a pure function from a store to faults."""

from importlib import import_module

from memlint.rules.base import Rule

_MODULES = {
    "References": "links paths drawings commands orphans globs",
    "Budget": "budget",
    "State that belongs in a tracker": "state",
    "Integrity": "integrity structured suppression",
    "Agreement and time": "agreement sync expiry",
    "Nemp": "nemp_files nemp_entries",
    "OpenClaw": "openclaw_cron openclaw_notes openclaw_tiers openclaw_trees",
    "Cog": "cog_glacier cog_hot cog_accountability cog_entities cog_annotations cog_indexes cog_bridge",
    "Vault": "vault_artifacts vault_inbox vault_notes",
}


def _declared_in(names: str) -> list[Rule]:
    modules = [import_module(f"{__name__}.{name}") for name in names.split()]
    return [
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Rule) and value.check.__module__ == module.__name__
    ]


_DECLARED = {title: _declared_in(names) for title, names in _MODULES.items()}
GROUPS = {title: [rule for rule in rules if not rule.is_chore] for title, rules in _DECLARED.items()}
RULES = {rule.id: rule for rules in GROUPS.values() for rule in rules}
CHORES = {rule.id: rule for rules in _DECLARED.values() for rule in rules if rule.is_chore}
