"""The report as one HTML page, which needs no network and no scripts."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from importlib.resources import files
from typing import NamedTuple

from memlint import __version__
from memlint.model.findings import Finding, tally
from memlint.model.rule import NOTICE, Cause, Severity
from memlint.output.excerpt import excerpt
from memlint.output.markup import Content, Html, Markup
from memlint.parse.quoting import count, quote
from memlint.report.actions import place_of, reach
from memlint.report.overview import Health, Overview, StartUp, changed_lines, label_of

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
LINE_WIDTH = 200
BARS_IN_VIEW, AGENTS_IN_VIEW = 10, 4
NEARLY_FULL = 0.9


class _Lapse(NamedTuple):
    """The claims that one commit made stale."""

    commit: str
    day: date
    findings: Sequence[Finding]


def as_page(overview: Overview) -> str:
    """In ASCII, so that it stays right through any terminal's encoding."""
    page = _Page(overview).whole()
    return f"<!doctype html>\n{page}\n".encode("ascii", "xmlcharrefreplace").decode()


class _Page:
    def __init__(self, overview: Overview) -> None:
        self._overview, self._h = overview, Markup(overview.secrets)
        self._new = {(finding.identity, finding.region) for finding in overview.since.new} if overview.since else set()

    def whole(self) -> Html:
        h, overview = self._h, self._overview
        head = (
            h("meta", charset="utf-8"),
            h("meta", http_equiv="Content-Security-Policy", content=POLICY),
            h("meta", name="viewport", content="width=device-width, initial-scale=1"),
            h("title", f"Memory report: {overview.name}"),
            h("style", Html(files(__package__).joinpath("page.css").read_text("utf-8"))),
        )
        sections = (
            self._section("Do first", self._actions()),
            h("div.pair", self._section("Stores", self._stores()), self._section("At start-up", self._start_ups())),
            self._section("How long each claim has been wrong", self._chart()),
            self._list("Not checked", overview.gaps),
            self._list("Worth knowing", [remark.in_full for remark in overview.remarks]),
            self._changes(),
            self._section("Findings by note", self._notes()),
            self._section("Audits", self._audits()),
        )
        footer = h("footer", f"Written by memlint {__version__}.")
        return h("html", h("head", head), h("body", self._header(), h("main", sections), footer), lang="en")

    def _section(self, title: Content, content: Sequence[Html]) -> Content:
        return self._h("section", self._h("h2", title), content) if content else ()

    def _list(self, title: str, sentences: Sequence[str]) -> Content:
        h = self._h
        items = [h("li", h.sentence(sentence)) for sentence in sentences]
        return self._section(h.sentence(title), [h("ul", items)] if items else [])

    def _header(self) -> Html:
        h, overview, claims = self._h, self._overview, self._overview.claims
        numbers = {severity: sum(one.severity is severity for one in overview.findings) for severity in Severity}
        tiles = [
            h(
                f"p.tile.{severity}" if number else "p.tile",
                h("b", f"{number:,}"),
                f" {severity}{'' if number == 1 else 's'}",
            )
            for severity, number in numbers.items()
        ]
        if claims.checked:
            tiles.append(h("p.tile", h("b", f"{claims.holding:,}"), f" of {count(claims.checked, 'claim')} hold"))
        summary = f"{overview.verdict}: {overview.extent}. {overview.about_claims} {overview.about_the_change}"
        title = h("h1", "Memory report: ", overview.name, h("time", f" {overview.today}"))
        return h("header", title, h("p.quiet", h.sentence(summary)), h("div.tiles", tiles))

    def _actions(self) -> list[Html]:
        h = self._h
        items = [
            h(
                "li",
                h("p", h("b", h.sentence(what), ": ") if what else (), h.sentence(why)),
                h("p.quiet", h.sentence(how)),
            )
            for what, why, how in self._overview.actions
        ]
        return [h("ol.actions", items)] if items else []

    def _stores(self) -> list[Html]:
        h = self._h

        def row(health: Health) -> Html:
            counts = zip(Severity, health.counts, strict=True)
            cells = (h(f"td.{severity}" if number else "td.quiet", f"{number:,}") for severity, number in counts)
            claims = f"{health.claims.holding:,} of {health.claims.checked:,}" if health.claims.checked else ""
            return h("tr", h("th", h.sentence(label_of(health.store)), scope="row"), cells, h("td", claims))

        columns = h(
            "tr",
            (h("th", name, scope="col") for name in ("Store", "Errors", "Warnings", "Notices", "Claims that hold")),
        )
        rows = list(map(row, self._overview.worst_first))
        return [h("table.stores", h("thead", columns), h("tbody", rows))] if rows else []

    def _start_ups(self) -> list[Html]:
        return self._first_few(list(map(self._start_up, self._overview.start_ups)), AGENTS_IN_VIEW)

    def _start_up(self, one: StartUp) -> Html:
        h, gauge = self._h, one.fullest
        title = h("p.split", h("b", h.sentence(one.agent)), h("span", f" {count(one.tokens, 'token')}"))
        if gauge is None:
            return h("div.load", title, h("p.quiet", "No limit applies to these files."))
        state = "error" if gauge.share > 1 else "warning" if gauge.share >= NEARLY_FULL else "notice"
        return h("div.load", title, self._bar(gauge.share, state), h("p.quiet", h.sentence(str(gauge))))

    def _bar(self, share: float, state: str) -> Html:
        filled = self._h(f"span.{state}", style=f"width:{min(share, 1):.1%}")
        return self._h("span.bar", filled, aria_hidden="true")

    def _chart(self) -> list[Html]:
        """Each bar starts at the commit that broke its claims, and ends today."""
        h, today, lapses = self._h, self._overview.today, _lapses(self._overview.stale)
        if not lapses:
            return []
        longest = max((today - lapses[0].day).days, 1)
        rows = [self._lapse(lapse, longest) for lapse in lapses]
        ends = h("p.split", h("span", str(min(lapses[0].day, today))), h("span", f" {today}"))
        chart = [h("div.lapse.quiet", h("span"), ends, h("span")), *self._first_few(rows, BARS_IN_VIEW)]
        if undated := sum(finding.fault.cause is None for finding in self._overview.stale):
            chart.append(h("p.quiet", f"No commit is known to have broken {count(undated, 'more stale claim')}."))
        return chart

    def _lapse(self, lapse: _Lapse, longest: int) -> Html:
        """A bar, which opens to show each of its claims."""
        h, (first, *others), days = self._h, lapse.findings, max((self._overview.today - lapse.day).days, 0)
        notes = len({finding.path for finding in lapse.findings})
        where = f"{first.path}:{first.region.line}" + (f" and {count(notes - 1, 'more note')}" if notes > 1 else "")
        what = first.message.partition(f" in {lapse.commit[:7]}")[0] + (f", and {len(others):,} more" if others else "")
        label = h("span", h.sentence(what), h("small.quiet", f" {where}"))
        row = h("summary.lapse", label, self._bar(days / longest, first.severity), h("span.days", count(days, "day")))
        claims = (h("li", h.sentence(f"{place_of(finding)}: {finding.message}")) for finding in lapse.findings)
        return h("details.cause", row, h("ul", claims))

    def _first_few(self, parts: Sequence[Html], number: int) -> list[Html]:
        h, rest = self._h, parts[number:]
        return [*parts[:number], h("details", h("summary", f"{len(rest):,} more"), rest)] if rest[1:] else list(parts)

    def _changes(self) -> Content:
        if (since := self._overview.since) is None:
            return ()
        parts = (("New", since.new), ("Mended", since.mended))
        return [self._list(f"{word} since {quote(since.revision)}", changed_lines(part)) for word, part in parts]

    def _notes(self) -> list[Html]:
        """Worst first. A note that has only notices is closed, unless no note has more."""
        h, by_note = self._h, dict[str, list[Finding]]()
        for finding in sorted(self._overview.findings, key=lambda finding: (finding.severity.rank, -reach(finding))):
            by_note.setdefault(finding.path, []).append(finding)
        is_mild = all(finding.severity is NOTICE for finding in self._overview.findings)
        return [
            h(
                "details.note",
                h("summary", h("code", path), h(f"span.{own[0].severity}", f" {tally(own)}")),
                map(self._finding, sorted(own, key=lambda finding: finding.region)),
                **({"open": ""} if is_mild or own[0].severity is not NOTICE else {}),
            )
            for path, own in by_note.items()
        ]

    def _finding(self, finding: Finding) -> Html:
        h, line = self._h, excerpt(finding, LINE_WIDTH)
        is_new = (finding.identity, finding.region) in self._new
        badge = h(f"b.{finding.severity}", f"{'new ' if is_new else ''}{finding.severity} ")
        title = h("p", badge, h.sentence(finding.message), h("small.quiet", f" {finding.rule.id}"))
        number = h("span.quiet", f"{finding.region.line} ")
        source = h("pre", number, h("span", line.before, h("mark", line.marked), line.after)) if line else ()
        fix = f" It has a {finding.fix.kind} fix." if finding.fix else ""
        return h("div.finding", title, source, h("p.quiet", h.sentence(finding.help + fix)))

    def _audits(self) -> list[Html]:
        h, overview = self._h, self._overview
        audits = [
            h(
                "details.audit",
                h("summary", h.sentence(label_of(health.store))),
                h.document(_deeper(health.report.markdown)),
            )
            for health in overview.with_sections
        ]
        return audits + [h("p", h.sentence(line)) for line in overview.quiet_lines]


def _lapses(stale: Sequence[Finding]) -> list[_Lapse]:
    """The oldest first."""
    by_cause: dict[Cause, list[Finding]] = {}
    for finding in sorted(stale, key=lambda finding: (finding.severity.rank, -reach(finding))):
        if cause := finding.fault.cause:
            by_cause.setdefault(cause, []).append(finding)
    causes = sorted(by_cause, key=lambda cause: cause.authored)
    return [_Lapse(one.commit, datetime.fromtimestamp(one.authored, UTC).date(), by_cause[one]) for one in causes]


def _deeper(markdown: str) -> str:
    """With its headings below those of the page."""
    return "\n".join(f"##{line}" if line.startswith("#") else line for line in markdown.split("\n"))
