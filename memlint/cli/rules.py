"""`memlint rules`."""

from argparse import Namespace

from memlint.config import unknown_name
from memlint.engine.catalogue import all_rules
from memlint.errors import MemlintError
from memlint.output.machine import to_json
from memlint.output.manual import explain_rule, fix_kinds


def run(arguments: Namespace) -> int:
    known = all_rules()
    if arguments.id and arguments.id not in known:
        raise MemlintError(unknown_name("rule", arguments.id, known))
    rules = [known[arguments.id]] if arguments.id else list(known.values())
    if arguments.format == "json":
        objects = [
            {"id": rule.id, "severity": rule.severity, "fix": next(iter(rule.fixes), None), "summary": rule.summary}
            for rule in rules
        ]
        print(to_json(rules=objects), end="")
    elif arguments.id:
        print(f"# {arguments.id}\n\n{explain_rule(rules[0])}", end="")
    else:
        width = max(map(len, known))
        for rule in rules:
            fix = f" [{fix_kinds(rule)} fix]" if rule.fixes else ""
            print(f"{rule.id:{width}}  {rule.severity:7}  {rule.summary}{fix}")
    return 0
