"""How much of its start-up files OpenClaw loads."""

from collections.abc import Iterator, Mapping

from memlint.model.rule import Fault
from memlint.rules.budget.size import cuts, lines_lost, utf16_units
from memlint.systems.openclaw.store import START_UP_FILES, OpenClawStore


@cuts.register
def _start_up_files(store: OpenClawStore, limits: Mapping[str, int]) -> Iterator[Fault]:
    """OpenClaw drops the middle of a start-up file past `max-start-up-units` (`USER.md`: `max-user-units`), and of the
    file that takes the set past `max-total-units`.
    """
    room = total = limits["max_total_units"]
    for page in filter(None, map(store.page, START_UP_FILES)):
        document = page.document
        text = document.text.rstrip()
        own_limit = limits["max_user_units" if page.name == "USER.md" else "max_start_up_units"]
        units, limit = utf16_units(text), min(own_limit, room)
        room -= min(units, limit)
        if units > limit:
            head = limit * 3 // 4
            start, end = _offset_of_unit(text, head), _offset_of_unit(text, units - (limit - head))
            lines = text.count("\n", start, max(start, end - 1)) + 1
            why = "" if limit == own_limit else f" (start-up files share {total:,})"
            message = f"OpenClaw loads only {limit:,} of the file's {units:,} characters{why}, so {lines_lost(lines)}"
            yield Fault(page.path, document.line_at(start), message, amount=units - limit)


def _offset_of_unit(text: str, unit: int) -> int:
    return len(text.encode("utf-16-le")[: 2 * unit].decode("utf-16-le", "ignore"))
