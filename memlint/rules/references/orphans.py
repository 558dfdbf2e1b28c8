"""Files that no index leads to."""

from collections.abc import Iterable
from functools import singledispatch

from memlint.model.changes import SAFE
from memlint.model.rule import INDEXED, WARNING, Fault, Scope, Step, advice, example, rule
from memlint.model.store import Store
from memlint.rules.samples import AGENT, TOPIC


@singledispatch
def orphans(store: Store) -> Iterable[Fault]:
    return ()


@rule(
    "orphan-file",
    WARNING,
    fixes=(SAFE,),
    step=Step.INDEX,
    reads=INDEXED,
    scope=Scope.STORE,
    hooks=(orphans,),
    drawn_as="orphan",
)
@advice("Refer to the file from `MEMORY.md`, or remove it if it is out of date.")
@example(
    bad={f"{AGENT}/MEMORY.md": "# Memory\n", f"{AGENT}/clay.md": TOPIC},
    good={f"{AGENT}/MEMORY.md": "# Memory\n\n- [clay](clay.md) — Which clay suits which pot\n"},
)
def orphan_file(store: Store) -> Iterable[Fault]:
    """Nothing leads an agent to this file."""
    return orphans(store)
