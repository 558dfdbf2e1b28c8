"""Notes of which most is gone."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from memlint.claims.kinds import KINDS
from memlint.claims.verdicts import kind_for
from memlint.model.findings import Finding
from memlint.model.pages import Page
from memlint.model.rule import FINDINGS, WARNING, Fault, Standing, advice, example, rule
from memlint.model.store import Store
from memlint.parse.quoting import quote_all

_STAGES = ("wedge", "throw", "trim", "dry", "dip")


@rule("stale-note", WARNING, reads=FINDINGS, folds=("stale-path", "stale-tree", "stale-command", "stale-symbol"))
@advice("Rewrite the note for the code as it is, or retire it. `--select 'stale-*' --ignore stale-note` lists each.")
@example(
    earlier={
        "CLAUDE.md": "".join(f"- See `old/{stage}.py`.\n" for stage in _STAGES),
        **{f"old/{stage}.py": f"STAGE = '{stage}'\n" for stage in _STAGES},
    },
    bad=dict.fromkeys(f"old/{stage}.py" for stage in _STAGES),
    good={"CLAUDE.md": "The stages are done by hand.\n"},
)
def stale_note(store: Store, singles: Sequence[Finding], *, min_gone: int = 5) -> Iterator[Fault]:
    """Over half of what a note names is gone.

    Mending it line by line would leave a note about code that is not there. This finding replaces those of the single
    paths, commands and names, if at least `min-gone` distinct ones are gone. What only moved keeps its own finding and
    its fix. A commit is compared by the single findings, so mending a part of the note never blocks it.
    """
    by_note: dict[str, list[Fault]] = {}
    for finding in singles:
        by_note.setdefault(finding.fault.path, []).append(finding.fault)
    for path, faults in by_note.items():
        gone = {fault.subject: fault.cause for fault in faults if fault.standing is Standing.GONE}
        if len(gone) < min_gone or path not in store.pages:
            continue
        named = len(_still_there(store, store.pages[path]) | {fault.subject for fault in faults})
        if 2 * len(gone) > named:
            times = sorted(cause.authored for cause in gone.values() if cause)
            tipping = times[max(named // 2, min_gone - 1) :][:1]
            since = "".join(f" since {datetime.fromtimestamp(time, UTC).date()}" for time in tipping)
            told = f"{len(gone)} of the {named} things that this note names are gone"
            yield Fault(
                path,
                None,
                f"{told}, most of them{since}: {quote_all(gone, 3)}" if since else f"{told}: {quote_all(gone, 3)}",
            )


def _still_there(store: Store, page: Page) -> set[str]:
    kinds = (kind_for(store, kind_type) for kind_type in KINDS if kind_type.names_things)
    claims = ((kind, claim) for kind in kinds for claim in kind.find(page))
    return {claim.subject for kind, claim in claims if claim.subject and kind.is_still_there(claim)}
