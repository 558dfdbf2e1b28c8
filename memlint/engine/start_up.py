"""What each agent in use loads at start-up, against the limits of its client."""

from collections.abc import Iterator, Sequence

from memlint.engine.checker import Checker
from memlint.engine.context import Context, LoadedFile, contexts
from memlint.model.loading import cuts
from memlint.model.loading.terms import When
from memlint.parse.quoting import quote
from memlint.report.overview import Gauge, StartUp
from memlint.report.remarks import PATH_LENGTH


def start_ups(checkers: Sequence[Checker]) -> list[StartUp]:
    """What is cut comes first. A file that many clients read shows none of them to be in use, if another is."""
    every = contexts(checkers, None)
    in_use = [one for one in every if any(checker.project.loading.shows_use_of(one.client) for checker in checkers)]
    found = [one for context in in_use or every for one in _of_a_client(context)]
    return sorted(found, key=lambda one: not (one.fullest and one.fullest.share > 1))


def _of_a_client(context: Context) -> Iterator[StartUp]:
    """The client itself, and of its subagents the one whose index is fullest."""
    if own := [file for file in context.files if file.when is When.START]:
        yield StartUp(context.title, context.tokens, _fullest(own))
    indexes = (file for file in context.files if file.when is When.DEMAND and file.load.kind.is_memory)
    if gauges := [(gauge, file.tokens) for file in indexes if (gauge := _fullest([file]))]:
        gauge, tokens = max(gauges, key=lambda pair: pair[0].share)
        whose = f"fullest of {len(gauges)} subagents" if len(gauges) > 1 else "subagent"
        yield StartUp(f"{context.title}, {whose}", context.tokens + tokens, gauge)


def _fullest(files: Sequence[LoadedFile]) -> Gauge | None:
    return max(_gauges(files), key=lambda gauge: gauge.share, default=None)


def _gauges(files: Sequence[LoadedFile]) -> Iterator[Gauge]:
    shared_units = 0
    for file in files:
        load, limits, name = file.load, file.limits, quote(file.path, PATH_LENGTH)
        document, cutter = load.document, None if load.via else load.kind.cutter
        if document and cutter is cuts.whole_index:
            lines = cuts.index_lines(document, drops_markup=not load.kind.keeps_markup)
            units = cuts.utf16_units(document.line_ending.join(document[line] for line in lines))
            yield Gauge(name, len(lines), limits["max_lines"], "lines")
            yield Gauge(name, units, limits["max_units"], "characters")
        elif document and cutter is cuts.shared_bytes:
            yield Gauge(name, len(document.content.rstrip()), limits["max_chain_bytes"], "bytes")
        elif document and cutter is cuts.head_and_tail:
            units = cuts.utf16_units(document.text.rstrip())
            shared_units += min(units, cuts.allowance(load, limits))
            yield Gauge(name, units, cuts.allowance(load, limits), "characters")
            yield Gauge("All files", shared_units, limits["max_total_units"], "characters")
