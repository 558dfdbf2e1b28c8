"""Whether a line is a claim about now. Every reference rule asks here.

Structure decides first, since it reads the same in every language: dates, ticks and strike-through in the file's name,
its title, the headings above a line and the list around it. Words come after that.
"""

from enum import Enum, auto

from memlint.parse.claims.absence import is_an_example, says_absent
from memlint.parse.document import Document, Span, view
from memlint.parse.frontmatter import text_value
from memlint.parse.markdown import enclosing, heading_above, is_open_task, items, paragraphs, struck, words
from memlint.parse.outline import heading_chain, lead_in_above, title
from memlint.patterns import regex


class Tense(Enum):
    PRESENT = auto()
    DATED = auto()
    """The note's title gives the day on which it was true. Agents still rely on it, but a finding is a notice."""
    RECORD = auto()
    """It was true once or is an example, and need not be true now. A finding is at most a notice."""
    ABSENT = auto()
    """The text says itself that the thing is not there, or tells of one day. There is no finding."""


OPENING_LENGTH = 80
HEAD_LENGTH = 600
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}+\.?"
_DAY = (
    r"(?<![\d.])(?:20\d\d[-/._年][01]?\d[-/._月][0-3]?\d|20\d\d[01]\d[0-3]\d|[0-3]?\d[./-][0-3]?\d[./-]20\d\d"
    rf"|{_MONTH} [0-3]?\d(?:st|nd|rd|th)?,? 20\d\d|[0-3]?\d (?:de )?[^\W\d]{{3,9}}+ (?:de )?20\d\d)(?!\d)"
)
_DATE = regex(rf"(?i){_DAY}")
_DATED_NAME = regex(rf"(?i){_DAY}|(?<!\d)20\d\d[-_][01]\d(?!\d)|{_MONTH}[-_]?20\d\d")
_OPENS_WITH_DATE = regex(rf"(?i)[*_\[(| ]{{0,4}}+{_DAY}")
_STAMP = regex(r"(?i)updated|verified|as of|since|current|checked|confirmed|atualiz|actualiz|обновл|更新|截至")
"""`Layout (updated 2026-03-01)` only says how fresh a claim about now is."""
_DONE = (
    r"done|completed?|finished|implemented|shipped|resolved|fixed|merged|closed|conclu[ií]d[oa]s?|completad[oa]s?"
    r"|finalizad[oa]s?|выполнен[оаы]?|заверш[её]н[оаы]?|сделано|готово|erledigt|terminée?s?|已?完成|完了"
)
_IS_DONE = regex(rf"(?i)[✅✔☑✓]|[(\[（—–:-] ?\**(?:{_DONE})\b[^a-z]*+$|^\W*+(?:{_DONE})\W*+$")
_IS_RESOLVED = regex(rf"(?i)~~\W{{0,8}}?(?:[✅✔]|(?:{_DONE})\b)")
_STATUS_DONE = regex(rf"(?im)^\W*+(?:status|state|estado|статус|状态)\W++(?:{_DONE}|superseded)\b")
_CHANGED = r"(?:modified|changed|created|added|touched|updated|edited|affected|reviewed|audited)"
_LOG_LABEL = regex(
    rf"(?i)\bfiles? (?:\w++ )?{_CHANGED}|{_CHANGED}(?:/\w++)? files?\b"
    r"|\b(?:change|update|work|progress|session) ?logs?\b"
    r"|\brecent(?:ly)? (?:\w++ )?(?:changes|updates|work|completed|fixes|accomplishments|achievements)"
    r"|\b(?:changes (?:made|applied)|what (?:was done|changed|we did)|release notes|previous (?:work|sessions?))\b"
    r"|\bcompleted (?:work|tasks|features|milestones|items|phases)|\bwork completed|^\W*+(?:\w++ )?history\W*+$"
    r"|^\W*+(?:sources?|fontes?|fuentes?|источники?|来源)\W*+$"
    r"|ar(?:quivo|chivo)s (?:modificado|criado|creado|alterado)s|hist[óo]ri(?:co|al) de|mudanças recentes"
    r"|(?:измен[её]нн|созданн)ые файлы|(?:история|журнал|последние) изменени|(?:修改|变更|新增)的?文件"
    r"|(?:更新|变更|修改)(?:日志|记录)|最近的?(?:变更|更改)|変更履歴|更新履歴"
)
_LOG_FILE = regex(
    r"(?i)(?:^|[-_./])(?:change_?log|history|post-?mortem|retro(?:spective)?|incident|completed|done|session"
    r"s?[-_](?:\d|summary|log|notes))(?:[-_]|\.md$|/)|(?:[-_]log|Log)\.md$"
    r"|[-_](?:approved|rejected|closed|resolved|fixed|merged|shipped|landed|reverted)\.md$"
)
_TOLD_AS_DONE = regex(
    r"[\W\d]{0,8}+(?:(?:Added|Created|Fixed|Implemented|Updated|Refactored|Modified|Wrote|Built|Changed|Completed)\b"
    r"(?! (?:by|in|at|on|when|from|with|via)\b|:)|(?:Sources?|Fonte|Источник|来源)\**[:：])"
)
_TICKS = ("[x] ", "[X] ", "✅", "✔", "☑", "✓")


def tense(file_name: str, document: Document, name: Span) -> Tense:
    """Of the text around a name. `file_name` is the note's path inside its store."""
    if not document.is_markdown:
        return Tense.PRESENT
    if enclosing(struck(document), name.start) or _is_in_a_log_entry(document, name) or says_absent(document, name):
        return Tense.ABSENT
    return Tense.RECORD if is_an_example(document, name) else tense_of_place(file_name, document, name)


def tense_of_place(file_name: str, document: Document, name: Span) -> Tense:
    """By where the text stands, whatever its sentence says."""
    if _is_in_a_record(file_name, document, name):
        return Tense.RECORD
    heading = title(document)
    return Tense.DATED if heading and _DATE.search(heading.text) and not _STAMP.search(heading.text) else Tense.PRESENT


def _is_in_a_record(file_name: str, document: Document, name: Span) -> bool:
    if _DATED_NAME.search(file_name) or _LOG_FILE.search(file_name) or _is_a_record_as_a_whole(document):
        return True
    labels = [heading.text for heading in heading_chain(document, name.start) if heading != title(document)]
    if any(map(_labels_a_record, (*labels, lead_in_above(document, name.start)))):
        return True
    openings = _openings(document, name.start)
    if any(opening.startswith("[ ] ") for opening in openings):
        return False
    if openings[0].startswith("~~") and _IS_RESOLVED.search(document[document.line_at(name.start)]):
        return True
    return any(
        opening.startswith(_TICKS)
        or _OPENS_WITH_DATE.match(opening)
        or _TOLD_AS_DONE.match(opening)
        or _LOG_LABEL.search(opening.partition(":")[0] if ":" in opening else "")
        for opening in openings
    )


def _labels_a_record(label: str) -> bool:
    label = label[-2 * OPENING_LENGTH :]
    return bool(_OPENS_WITH_DATE.match(label) or _IS_DONE.search(label) or _LOG_LABEL.search(label))


@view
def _is_a_record_as_a_whole(document: Document) -> bool:
    """By its title or its status, or as a plan of which every task is ticked."""
    heading = title(document)
    if heading and _labels_a_record(heading.text):
        return True
    if _STATUS_DONE.match(f"status: {text_value(document, 'status')}"):
        return True
    status = _STATUS_DONE.search(words(document), 0, HEAD_LENGTH)
    if status and heading_above(document, status.end()) in (None, heading):
        return True
    ticked = sum(document.spaced.startswith(_TICKS[:2], item.text_start) for item in items(document))
    is_plan = heading is not None and "plan" in heading.text.lower()
    return is_plan and ticked > 0 and not any(is_open_task(document, item) for item in items(document))


def _openings(document: Document, offset: int) -> list[str]:
    """How the paragraph or table row at an offset starts, and each list item around it, the outermost last."""
    paragraph = enclosing(paragraphs(document), offset)
    spans = [paragraph.span if paragraph else document.line_at(offset)]
    number = paragraph.item if paragraph else -1
    while number >= 0:
        spans.append(items(document)[number].text_span)
        number = items(document)[number].parent
    return [document.spaced[start : min(end, start + OPENING_LENGTH)] for start, end in spans]


def _is_in_a_log_entry(document: Document, name: Span) -> bool:
    """What starts with a date tells of that day."""
    heading, openings = heading_above(document, name.start), _openings(document, name.start)
    return any(map(_OPENS_WITH_DATE.match, [*openings[1:][-1:], heading.text if heading else ""]))
