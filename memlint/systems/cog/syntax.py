"""The syntax of Cog's entries. Each record knows its exact span."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memlint.parse.dates import DATE, DATE_PLACEHOLDER, MONTH, UNCERTAIN_DATE, parse_date, parse_last_day
from memlint.parse.document import MASK, Document, Span, view
from memlint.parse.frontmatter import text_value
from memlint.parse.markdown import (
    Heading,
    Item,
    comments,
    heading_above,
    headings,
    is_open_task,
    items,
    plain_label,
    prose,
    starting_in,
    unmarked,
    visible,
)
from memlint.parse.over import is_finished
from memlint.patterns import regex

_L0 = regex(r"<!--\s*+L0:(.*)-->", re.DOTALL)
_TAGS = regex(r"(?<!\[)\[([^\[\]]{1,200}+)\](?![(\]])")
_TASK_DATE = regex(rf"(?i)\b(added|done|due)[: ] ?({DATE}|{UNCERTAIN_DATE})")
_PRIORITY = regex(r"(?i)\bpri(?:ority)?: ?(\w++)")
_TASK_FIELDS = regex(r"(?i) ?\| ?(?:due|pri|domain|added|done|tags?):| ?\((?:added|done|due)\b")
_LISTED_NAME = regex(
    r"(?:[-*+]|\d++\.) ++(?:(?P<bold>\*\*[^*:]++\*\*|\[\[[^\]]++\]\])|(?P<plain>[^:|(—–]+?))(?: [(—–-].*)? *+"
)
_DETAIL_LINK = regex(r"(?:→|->) ?\[\[([^\[\]|#\n]++)")
PRUNED_TAG = "pruned"


def without_trailing_links(text: str) -> str:
    text = text.strip()
    while text.endswith("]]") and (start := text.rfind("[[", -400)) >= 0:
        text = text[:start].rstrip()
    return text


def l0_summary(document: Document) -> str:
    """A file's one-line summary, from a comment wherever a version of Cog puts it, or from the frontmatter."""
    found = (_L0.match(document.text, *comment) for comment in comments(document))
    return next((" ".join(match[1].split()) for match in found if match), "") or text_value(document, "l0")


def top_level_items(document: Document) -> list[Item]:
    return [item for item in items(document) if item.parent < 0 and item.text_end > item.text_start]


class Observation(NamedTuple):
    span: Span
    written_date: str
    day: date | None
    tags: list[str]
    text: str
    """Without its date, tags and trailing links."""


@view
def observations(document: Document) -> list[Observation]:
    found = []
    for item in top_level_items(document):
        text = without_trailing_links(visible(document, item.text_span)).lstrip("*_[")
        if text.startswith(DATE_PLACEHOLDER):
            continue
        written = re.match(f"{DATE}|{UNCERTAIN_DATE}", text)
        rest = text[written.end() :].lstrip("*_]: ") if written else text
        # On a wrapped entry, the tags may close any of its lines.
        lines = (without_trailing_links(visible(document, line)).rstrip(".") for line in document.lines(item.text_span))
        closing = (_TAGS.fullmatch(line, max(line.rfind("["), 0)) for line in lines)
        tags = _TAGS.match(rest) or next(filter(None, closing), None)
        names = [name.strip(" #").lower() for name in tags[1].split(",")] if tags else []
        day = written and parse_date(written[0])
        text = rest.replace(tags[0], "", 1).strip(": ") if tags else rest
        found.append(Observation(item.span, written[0] if written else "", day, list(filter(None, names)), text))
    return found


class Action(NamedTuple):
    item: Item
    text: str
    """Without its checkbox, fields and trailing links."""
    is_open: bool
    is_muted: bool
    dates: dict[str, str]
    """`added`, `done` and `due`, as written."""
    context: str
    """Its heading, tags and fields."""
    priority: str

    def day(self, name: str) -> date | None:
        return parse_date(self.dates.get(name, ""))


@view
def actions(document: Document) -> list[Action]:
    found = []
    for item in items(document):
        is_open = is_open_task(document, item)
        if not (is_open or (item.parent < 0 and is_finished(document, item, "action-items.md"))):
            continue
        line = visible(document, item.text_span)
        if DATE_PLACEHOLDER in line:
            continue
        text = task_text(line)
        heading = heading_above(document, item.start)
        context = " ".join(
            [heading.text if heading else "", *re.findall(r"#\w+|\[[\w, -]+\]|\b(?:domain|tags?): ?[\w, -]+", line)]
        )
        remarks = (document[comment] for comment in starting_in(comments(document), item.span))
        is_muted = any(re.match(r"(?i)<!--\s*muted", remark) for remark in remarks)
        priority = _PRIORITY.search(line)
        dates = {name.lower(): written for name, written in _TASK_DATE.findall(line)}
        found.append(Action(item, text, is_open, is_muted, dates, context, priority[1].lower() if priority else ""))
    return found


def task_text(line: str) -> str:
    return without_trailing_links(_TASK_FIELDS.split(re.sub(r"^\[[^\]\w]\] |^\[[xX]\] ", "", line), maxsplit=1)[0])


class Entity(NamedTuple):
    heading: Heading
    name: str
    span: Span
    """From its heading to its last line, history included."""
    lines: list[Span]
    """Its content above the `Historical` heading."""
    historical: Heading | None
    text: str
    is_exempt: bool
    """A stub that archiving left, a pointer to an entry elsewhere, or a heading over a list of names."""

    def field(self, name: str) -> str | None:
        found = re.search(rf"(?i)(?:^|[\n|(*_,;-]) ?{name}[*_]{{0,2}}:[*_]{{0,2}}([^|\n]*+)", self.text)
        return found and without_trailing_links(found[1]).rstrip(" →")

    @property
    def last_seen(self) -> date | None:
        return parse_last_day(self.field("last") or "")

    @property
    def detail_link(self) -> str | None:
        found = _DETAIL_LINK.search(self.text)
        return found and found[1].strip()


def _is_historical(heading: Heading) -> bool:
    return plain_label(heading.text) == "historical"


@view
def entities(document: Document) -> list[Entity]:
    """`## Historical` outranks the entry that it belongs to, and so does not end it."""
    bounds = [heading for heading in headings(document) if heading.level <= 3 and not _is_historical(heading)]
    ends = [*(heading.start for heading in bounds[1:]), len(document.text)]
    return [_entity(document, heading, end) for heading, end in zip(bounds, ends, strict=False) if heading.level == 3]


def _entity(document: Document, heading: Heading, end: int) -> Entity:
    body = Span(heading.end, end)
    historical = next(filter(_is_historical, starting_in(headings(document), body)), None)
    text = prose(document)
    above = document.lines(Span(heading.end, historical.start if historical else end))
    lines = [line for line in above if text[line.start : line.end].strip(f" \t-{MASK}")]
    content = "\n".join(text[line.start : line.end].replace(MASK, "") for line in lines)
    is_stub = (not lines and bool(starting_in(comments(document), Span(heading.start, end)))) or (
        len(lines) == 1 and re.match(r"(?i)[-*_(> ]*(?:archived|moved to|(?:see|→|->)? ?\[\[)", content)
    )
    outer_lines = [line for line in content.split("\n") if not line.startswith((" ", "\t"))]
    is_a_list = len(outer_lines) > 1 and "(" not in heading.text and all(map(_is_a_listed_name, outer_lines))
    last = heading.start + len(document.text[heading.start : end].rstrip().removesuffix("\n---").rstrip())
    name = unmarked(re.split(r" \(| [—–] |<!--", heading.text, maxsplit=1)[0])
    return Entity(heading, name, Span(heading.start, last), lines, historical, content, bool(is_stub) or is_a_list)


def _is_a_listed_name(line: str) -> bool:
    """`- **North Apiary** — sells wax`, but not `- Keeps bees` or `- **Role:** supplier`."""
    found = _LISTED_NAME.fullmatch(line)
    return found is not None and (bool(found["bold"]) or all(not word[0].islower() for word in found["plain"].split()))


def unreadable_dates(document: Document, file_name: str) -> Iterator[tuple[Span, str]]:
    """The entries whose age cannot be judged, each with the date that it has, if any."""
    if file_name.endswith("observations.md"):
        every = observations(document)
        is_a_dated_log = 2 * sum(observation.day is not None for observation in every) > len(every)
        yield from ((o.span, o.written_date) for o in every if o.day is None and (o.written_date or is_a_dated_log))
    elif file_name == "action-items.md":
        for action in actions(document):
            yield from ((action.item.span, text) for name, text in action.dates.items() if action.day(name) is None)
    elif file_name == "entities.md":
        for entity in entities(document):
            written = re.search(f"{DATE}|{UNCERTAIN_DATE}|{MONTH}", entity.field("last") or "")
            if written and entity.last_seen is None:
                yield next((line for line in entity.lines if written[0] in document[line]), entity.span), written[0]
