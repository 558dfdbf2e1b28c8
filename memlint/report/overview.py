"""The first screen of a report: how healthy the memory is, and what to do first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from memlint.model.findings import Finding, tally
from memlint.model.rule import Severity
from memlint.model.store import Store
from memlint.parse.quoting import count, quote
from memlint.report.actions import Action, place_of
from memlint.report.audit import Report, folded_lines, folder_of
from memlint.report.markdown import blocks, section, table
from memlint.report.remarks import Remark
from memlint.report.tally import Claims, total

MAX_STORE_ROWS = 12
MAX_CLIENT_ROWS = 4


class Health(NamedTuple):
    """One store."""

    store: Store
    findings: Sequence[Finding]
    claims: Claims
    remarks: Sequence[Remark]
    report: Report

    @property
    def counts(self) -> list[int]:
        """Of errors, warnings and notices."""
        counts = Counter(finding.severity for finding in self.findings)
        return [counts[severity] for severity in Severity]

    @property
    def is_quiet(self) -> bool:
        return not (self.findings or self.report.has_news)


class Gauge(NamedTuple):
    """How near some text is to where its client cuts it."""

    what: str
    used: int
    limit: int
    unit: str

    @property
    def share(self) -> float:
        return self.used / max(self.limit, 1)

    def __str__(self) -> str:
        verdict = ", so it is cut" if self.used > self.limit else ""
        return f"{self.what}: {self.used:,} of {self.limit:,} {self.unit}{verdict}"


class StartUp(NamedTuple):
    """What one agent starts with."""

    agent: str
    tokens: int
    fullest: Gauge | None
    """None if the client cuts nothing of it."""


class Since(NamedTuple):
    revision: str
    new: Sequence[Finding]
    mended: Sequence[Finding]


@dataclass(frozen=True)
class Overview:
    name: str
    today: date
    stores: Sequence[Health]
    """In the order of their paths."""
    stale: Sequence[Finding]
    """Each stale claim, also where one finding sums up several."""
    start_ups: Sequence[StartUp]
    actions: Sequence[Action]
    gaps: Sequence[str]
    is_narrowed: bool
    """Whether some rules or some files of its stores were left out."""
    since: Since | None
    secrets: Sequence[str]

    @property
    def worst_first(self) -> list[Health]:
        return sorted(self.stores, key=lambda health: health.counts, reverse=True)

    @property
    def findings(self) -> list[Finding]:
        return [finding for health in self.stores for finding in health.findings]

    @property
    def claims(self) -> Claims:
        return total(health.claims for health in self.stores)

    @property
    def remarks(self) -> list[Remark]:
        return [remark for health in self.stores for remark in health.remarks]

    @property
    def verdict(self) -> str:
        if not self.stores:
            return "No agent memory found"
        return tally(self.findings) or ("Nothing in what was checked" if self.is_narrowed else "No findings")

    @property
    def extent(self) -> str:
        files = sum(len(health.store.members) for health in self.stores)
        return f"{count(files, 'file')} in {count(len(self.stores), 'store')}"

    @property
    def about_claims(self) -> str:
        holding, stale, doubtful = claims = self.claims
        if not claims.checked:
            return "No claim about the repository could be checked."
        parts = [f"{holding:,} {'holds' if holding == 1 else 'hold'}"]
        parts += [f"{stale:,} {'is' if stale == 1 else 'are'} stale"] if stale else []
        parts += [f"{doubtful:,} {'is' if doubtful == 1 else 'are'} in doubt"] if doubtful else []
        return f"Of {count(claims.checked, 'checked claim')} about the repository, {', '.join(parts)}."

    @property
    def about_the_change(self) -> str:
        if self.since is None:
            return ""
        new, mended = tally(self.since.new) or "nothing", tally(self.since.mended) or "nothing"
        return f"New since {quote(self.since.revision)}: {new}. Mended: {mended}."

    @property
    def with_sections(self) -> list[Health]:
        """The stores whose audit is given in full. One that was asked for by itself always is."""
        return [health for health in self.worst_first if not health.is_quiet or len(self.stores) == 1]

    @property
    def quiet_lines(self) -> list[str]:
        quiet = [health for health in self.stores if health.is_quiet] if len(self.stores) > 1 else []
        return [health.report.in_one_line for health in quiet]


def as_markdown(overview: Overview) -> str:
    """The overview, and then each store's audit."""
    totals = (f"**{overview.verdict}**: {overview.extent}.", overview.about_claims, overview.about_the_change)
    actions = "\n".join(
        f"{number}. {f'**{what}**: ' if what else ''}{why}. {how}"
        for number, (what, why, how) in enumerate(overview.actions, 1)
    )
    since = overview.since
    return blocks(
        f"# Memory report: {quote(overview.name)}, {overview.today}",
        " ".join(filter(None, totals)),
        actions and f"## Do first\n\n{actions}",
        _stores_table(overview) if len(overview.stores) > 1 else "",
        _start_up_table(overview.start_ups),
        section("Not checked", overview.gaps),
        section("Worth knowing", [remark.in_full for remark in overview.remarks]),
        section(f"New since {quote(since.revision)}", changed_lines(since.new)) if since else "",
        section(f"Mended since {quote(since.revision)}", changed_lines(since.mended)) if since else "",
        *(health.report.markdown for health in overview.with_sections),
        section("Other stores", overview.quiet_lines, level=1),
    )


def changed_lines(findings: Iterable[Finding]) -> list[str]:
    return folded_lines(sorted(findings, key=lambda finding: finding.severity.rank), place_of)


def _stores_table(overview: Overview) -> str:
    def row(name: str, healths: Sequence[Health]) -> tuple[object, ...]:
        counts, claims = zip(*(health.counts for health in healths), strict=True), total(h.claims for h in healths)
        return name, *map(sum, counts), f"{claims.holding:,} of {claims.checked:,}" if claims.checked else ""

    stores = overview.worst_first
    kept = stores if len(stores) <= MAX_STORE_ROWS else stores[: MAX_STORE_ROWS - 1]
    rows = [row(label_of(health.store), [health]) for health in kept]
    rows += [row(f"{len(stores) - len(kept)} more stores", stores[len(kept) :])] if kept != stores else []
    return f"## Stores\n\n{table(('Store', 'Errors', 'Warnings', 'Notices', 'Claims that hold'), rows)}"


def label_of(store: Store) -> str:
    return f"{folder_of(store)} ({store.layout})"


def _start_up_table(start_ups: Sequence[StartUp]) -> str:
    kept = start_ups if len(start_ups) <= MAX_CLIENT_ROWS else start_ups[: MAX_CLIENT_ROWS - 1]
    rows = [(one.agent, f"{one.tokens:,}", str(one.fullest or "None")) for one in kept]
    rows += [(f"{len(start_ups) - len(kept)} more", "", "See `memlint context`")] if kept != start_ups else []
    return f"## At start-up\n\n{table(('Agent', 'Tokens', 'Nearest limit'), rows)}" if rows else ""
