"""What proves that an entry is over. Every system asks here before a fix takes text away.

Only these forms prove it, and all else stays where it is:

- text that is struck through whole;
- a tick, under a heading of tasks or under none;
- a status word that is set apart, as in `Permit — DONE` and `RESOLVED: the boiler`;
- one clause about a day that has passed, as in `Concert on 2026-06-10` and `Jun 3: delivered the crate`;
- one clause with a last day that has passed, as in `Rents the barn (until 2026-05)`.

A step that goes by age asks `why_open` or `why_lasting` instead. Their words are hints, which can only hold text back.
"""

import re
from datetime import date

from memlint.parse.document import MASK, Document, Span, view
from memlint.parse.expiry import Expiry
from memlint.parse.markdown import (
    Item,
    enclosing,
    headings,
    is_struck,
    paragraphs,
    plain_label,
    section,
    starting_in,
    words,
)
from memlint.parse.named_days import LOOKS_BACK, NamedDay, days_in, named_days
from memlint.parse.outline import outer_items, outer_lists, title, trail
from memlint.parse.units import continues
from memlint.patterns import regex

MAX_CLAUSE_WORDS = 12

# The forms of proof

_OPEN_TASKS = (
    r"to ?dos?|action items?|next (?:steps?|actions?)|follow ?ups?|backlog|reminders?"
    r"|pendientes?|pendências?|à faire|da fare|(?:noch )?zu erledigen|nächste schritte|próximos pas+os"
)
_TASKS = rf"{_OPEN_TASKS}|tasks?|actions|errands|chores|aufgaben|tâches|tareas|tarefas|oppgaver|taken|задачи|дела"
_TASK_HEADING = regex(
    rf"(?:.* )?(?:{_TASKS})(?: list)?|(?:{_TASKS}) (?:for|from|this|today|für|pour|para|de|на)\b.*"
    r"|open|open items|pending|in progress|doing|next|today|this week|done|finished|(?:recently )?completed"
    r"|offen|erledigt|.*(?:待办|任务|タスク|할 일)(?:事项|列表|清单)?|已完成"
)
_PASSING_HEADING = regex(r"(?:right )?now|(?:current )?focus|current|watch(?: ?list)?|recent|top of mind|fyi")
_STATUS = r"(?:DONE|RESOLVED|COMPLETED|ERLEDIGT|HECHO|RESUELTO|FEITO|TERMINÉ|RÉSOLU|ГОТОВО|已完成|已解决|完了)"
_STAMP = r"(?: \(?(?:on )?\d[\d/.-]++\)?)?"
_SET_APART = regex(
    rf"(?:{_STATUS}{_STAMP}[:：]|\[{_STATUS}\]) ?(?P<after>.+)"
    rf"|(?P<before>.+?)(?: ?[—–] ?| --? | \| | ✅ ?|(?= [(\[]))(?:✅ ?)?(?:(?i:status): )?"
    rf"(?:{_STATUS}|(?: ?)\({_STATUS}{_STAMP}\)| ?\[{_STATUS}\]){_STAMP}[ ✅.!]*+"
)
_EMPHASIS = regex(r"\*++|(?<!\w)_++|(?<!_)_++(?!\w)")
_ENDING_LINKS = regex(r"(?: \[\[[^\[\]]{1,400}+\]\]){1,8}+[ \0]*+$")
_WORD = rf"(?:[\w{MASK}$€£%#@'’\"“”°]|(?<=\w)[-/](?=\w)|(?<=\d)[.,:](?=\d))++"
_CLAUSE = regex(rf"(?:{_WORD}(?: {_WORD})?: )?{_WORD}(?: {_WORD}){{0,{MAX_CLAUSE_WORDS - 1}}}")
_JOINS_CLAUSES = regex(
    r"(?i) (?:and|but|also|plus|while|though|although|yet|so|then|now|currently|still|except|who|which|because"
    r"|und|aber|et|mais|y|pero|e|mas|ma|og|och|men|maar|и|но|а) | en (?-i:[a-z])"
    r"|但|[\u3040-\u9fff]{9}"  # Such a script has no spaces, so a long run may be several clauses.
)
_FACT_BREAK = regex(r";\s++|[。；]\s*+|\s[|·]\s++|(?:(?<=\d\))|(?<=~~))\.\s++")
_FACT_END = regex(rf"[*_ {MASK}]*+(?:[.,;!?|·。；]|\[\[|→|$)")
_ON = regex(r"(?i) (?:on|am|le|el|den)(?: (?:mon|tues?|wednes|wed|thurs|thu|fri|satur|sat|sun)(?:day)?,?)?(?: the)? $")
_TOLD_AS_PAST = regex(r"(?i)[a-z]{2,}[^e\W]ed\b")
_TIME = regex(r"(?i)(?:,? (?:at )?\d\d?(?::\d\d| ?[ap]m){1,2})?[).]*+")
_TO = regex(r" ?(?:[-–—]|to|until|bis) ?")

# The hints

_UNTICKED = regex(
    r"(?m)(?:^[ \t>#]*+(?:[-*+•] ++|\d++[.)] ++)?|\| *+)[*_]*+(?:\[[^\w\]✓✔\n]?\](?![(\[])|[⬜🔲])|[☐⏳⏸]"
)
_OPEN_STATUS = r"(?:OPEN|ACTION|BLOCKED)"
_OPEN_MARK = regex(
    r"\b(?:TO-?DO|FIXME|WIP|PENDING|IN PROGRESS|WAITING|NOT (?:YET )?DONE)\b(?!\.md)"
    r"|(?<![期招对接看款虐])待(?![遇机])[\u4e00-\u9fff]|需[^\W\d]{0,3}跟进"  # 待 before a verb is "yet to be".
    r"|(?i:[:|][^\w\n]{1,12}+(?:pending|in progress|waiting (?:on|for))\b)"
    r"|(?m:(?:^[^\w\n]{0,12}+|[.!] )(?:Still needs?|Needs?) to )"
    rf"|(?m:^[^\w\n]{{0,12}}+{_OPEN_STATUS}[*_]{{0,2}}[:\]]|[—–(\[-] ?[*_]{{0,2}}{_OPEN_STATUS}[^\w\n]*+$)"
    rf"|(?im:(?:^|[—–.] )[^\w\n]{{0,12}}+(?:still )?(?:{_OPEN_TASKS}|to-do|follow-ups?|pending|waiting (?:on|for))"
    r"[*_]{0,2} ?[:：])"
)
_OPEN_HEADING = regex(
    rf"(?:\w+ )?(?:{_OPEN_TASKS}|(?:open|pending|remaining) (?:tasks|items|questions|loops))(?: list| for .*)?"
    r"|(?:still )?(?:open|pending)|in progress|offen|(?:下一步|后续).*"
)
_RULE = regex(
    r"(?im)(?:^|[.:;!—–\]]|\s-\s)[^\w\n]{0,12}+(?:\d++[.)] \W{0,4}+)?"
    r"(?:never|always|do not|don['’]t|avoid|prefers?|only ever|remember to|make sure|rule|policy"
    r"|nunca|siempre|sempre|jamais|toujours|niemals|immer|никогда|всегда|нельзя)\b"
    r"|\b(?:must|should (?:never|always|not)|allerg(?:y|ies|ic))\b|不要|必须|禁止|永远|务必|必ず"
)
_RULES = r"\b(?:rules?|principles?|preferences?|guardrails?|regras|reglas|règles|regeln|правила)\b|规则|原则|ルール"
_RULES_HEADING = regex(rf"(?i){_RULES}")
_STANDING_HEADING = regex(
    rf"(?i){_RULES}|\b(?:polic(?:y|ies)|constraints?|guidelines?|conventions?|boundaries|standing|always|never"
    r"|don['’]ts?|do not|safety|allerg\w++|recurring|routines?|(?:daily|weekly) (?:tasks|chores))\b"
    r"|^(?:owner|profile|identity|about(?: me)?)$"
)
_OUTLIVES_ITS_DAY = regex(
    r"(?i)\b(?:added|updated|as of|created|noted|last|born|set ?up|joined|confirmed|verified|since|from|after|effective"
    r"|start\w*+|beg[aiu]n\w*+|due|overdue|deadline|by|expir\w++|birthday|anniversary|every|each|daily|weekly|monthly"
    r"|annual(?:ly)?|yearly|renews?|not|waiting|awaiting|pending|unpaid|missed|needs?|fällig)\b"
)


def is_finished(document: Document, item: Item, file_name: str) -> bool:
    """Whether a list item is struck, ticked or marked as done, with no open task in it."""
    text = _plain(document, item.text_span)
    if is_struck(document, item.text_span):
        is_proven = True
    elif text.startswith(("[x] ", "[X] ")):
        place = _place(document, item, file_name)
        is_proven = place == "tasks" or (place == "none" and not _RULE.search(text))
    else:
        # Elsewhere than in hot memory, a status under some subject is a fact about it, or a legend.
        places = ("tasks", "none", "subject") if "hot" in _file_label(file_name).split() else ("tasks", "none")
        is_proven = _has_status(text) and _place(document, item, file_name) in places
    return is_proven and not _UNTICKED.search(words(document), item.text_end, item.end)


def _plain(document: Document, span: Span) -> str:
    """The words on one line, without emphasis and without the wiki-links at their end."""
    text = " ".join(_EMPHASIS.sub("", words(document)[span.start : span.end]).split())
    return _ENDING_LINKS.sub("", text).rstrip(f" {MASK}")


def _has_status(text: str) -> bool:
    found = _SET_APART.fullmatch(text.lstrip("✅ ")) if len(text) < 300 else None
    if found is None or _RULE.search(text):
        return False
    # In `Kitchen open, bathroom — DONE` the status is that of the last part.
    more = r"[;；。?]|[.!] | but " if found["after"] else r"[;；。?,，|—–]|[.!] | but | - "
    return not re.search(more, found["after"] or found["before"])


def _file_label(file_name: str) -> str:
    return plain_label(file_name.rpartition("/")[2].rpartition(".")[0])


def _place(document: Document, item: Item, file_name: str) -> str:
    """What an item stands under: `tasks`, `standing` matters, some other `subject`, or `none`."""
    labels, own_title = trail(document, item.start), title(document)
    file_labels = [_file_label(file_name), *([own_title.text] if own_title else [])]
    for label in reversed([*file_labels, *labels]):
        if _STANDING_HEADING.search(label):
            return "standing"
        if _TASK_HEADING.fullmatch(plain_label(label)):
            return "tasks"
    is_titled = own_title and "memory" not in file_labels[0].split()  # `# Memory` names no subject.
    outer = enclosing(outer_items(document), item.start)
    is_an_option = outer and outer != item and not document.spaced.startswith("[", outer.text_start)
    return "subject" if labels or is_titled or is_an_option else "none"


def is_passing(document: Document, item: Item) -> bool:
    """Whether an item stands where things come and go, so that a long silence says something about it."""
    return all(_PASSING_HEADING.fullmatch(plain_label(label)) for label in trail(document, item.start))


def _is_one_clause(text: str) -> bool:
    return bool(_CLAUSE.fullmatch(text)) and not _JOINS_CLAUSES.search(text)


def event_day(document: Document, item: Item, written: date) -> tuple[date, bool] | None:
    """The day that an item of one clause is about, and whether its form proves that it is about no other.

    `Dentist 2026-06-10` is probably an event. But so would `Nüchtern seit 2026-06-10` seem.
    """
    text = _plain(document, item.text_span)
    days = list(named_days(text, written))
    is_range = len(days) == 2 and _TO.fullmatch(text, days[0].end, days[1].start)
    if item.end > item.text_end + 2 or not (len(days) == 1 or is_range) or not all(day.is_exact for day in days):
        return None
    if written - days[-1].last > LOOKS_BACK:  # It was long past when written, as a wedding day is.
        return None
    before, after = text[: days[0].start], text[days[-1].end :]
    if not before and (rest := re.fullmatch(r"(?::| [—–-]) (.+?)\.?", after)):
        # A date before a statement may only say when it was learned: `Jun 3: the door code is 4471`.
        clause = rest[1]
        is_proven = not clause[0].isdigit() and (written < days[0].last or bool(_TOLD_AS_PAST.match(clause)))
    elif _TIME.fullmatch(after):
        clause = _ON.sub("", before).removesuffix("from " if is_range else "").rstrip(" (,:—–-")
        is_proven = bool(is_range or _ON.search(before))
    else:
        return None
    return (days[-1].last, is_proven) if _is_one_clause(clause) and not _OUTLIVES_ITS_DAY.search(clause) else None


def lapsed_clause(document: Document, expiry: Expiry) -> Span | None:
    """The words that a marker is about, with the marker unless it is a comment. None if that is in doubt.

    They are one clause of plain words, which starts its line or follows `|` or `;`. A full stop may end an
    abbreviation, and a dash or a comma may join two facts or two halves of one, so each leaves the extent in doubt.
    """
    paragraph = enclosing(paragraphs(document), expiry.start)
    if paragraph is None:
        return None
    start, end = document.line_at(expiry.start)
    while continues(document, start):
        start = document.line_at(start - 1).start
    while end < paragraph.end and continues(document, end + 1):
        end = document.line_at(end + 1).end
    start = max(start, paragraph.start)
    before = words(document)[start : expiry.start]
    facts = before.rstrip(" \n.,;:(—–-")
    *earlier, clause = _FACT_BREAK.split(facts)
    own = Span(start + len(facts) - len(clause), start + len(facts))
    is_comment = document.text.startswith("<!--", expiry.start)
    marker_end = expiry.end + (before.endswith("(") and document.text.startswith(")", expiry.end))
    # A comment at the end of several facts may mean the last of them, or all.
    if (is_comment and earlier) or not _FACT_END.match(words(document), marker_end, end):
        return None
    plain = re.sub(r"^\[[ xX]\] |\[\[|\]\]|[\[\]]|(?<=\])\(\0*+\)", "", _plain(document, own)) or clause.strip()
    # A line that is not indented may be a fact of its own.
    if not _is_one_clause(plain) or clause.count("**") % 2 or re.search(r"\n\S", clause):
        return None
    return Span(own.start, start + len(before.rstrip()) if is_comment else marker_end)


def days_ahead(document: Document, span: Span, today: date, written: date) -> list[NamedDay]:
    """The dates in a span that may not be over yet, the nearest first."""
    days = days_in(document, span, written)
    return sorted((day for day in days if day.last >= today), key=lambda day: day.last)


def has_open_task(document: Document, span: Span) -> bool:
    """Whether a span has a box without a tick, a mark such as `TODO`, or a section of things to do."""
    text = words(document)[span.start : span.end]
    has_section = any(body.start > span.start for body in starting_in(_open_sections(document), span))
    return has_section or bool(_UNTICKED.search(text) or _OPEN_MARK.search(text))


@view
def _open_sections(document: Document) -> list[Span]:
    """What a heading or a lead-in calls things to do, unless all that it lists is finished."""
    bodies = [section(document, heading) for heading in headings(document) if _names_open_things(heading.text)]
    bodies += [listing.span for listing in outer_lists(document) if _names_open_things(listing.lead_in)]

    def is_open(body: Span) -> bool:
        if listed := starting_in(outer_items(document), body):
            return not all(is_finished(document, item, "tasks.md") for item in listed)
        return bool(words(document)[body.start : body.end].strip())

    return sorted(filter(is_open, bodies))


def _names_open_things(label: str) -> bool:
    return bool(_OPEN_HEADING.fullmatch(plain_label(label)))


def is_standing_rule(document: Document, span: Span) -> bool:
    subjects = [*trail(document, span.start), *(heading.text for heading in starting_in(headings(document), span))]
    return any(map(_STANDING_HEADING.search, subjects)) or bool(_RULE.search(words(document)[span.start : span.end]))


def has_section_of_rules(document: Document) -> bool:
    """Whether a heading announces rules. A record has words such as "never" for many other reasons."""
    return any(_RULES_HEADING.search(heading.text) for heading in headings(document))


def why_open(document: Document, span: Span, today: date, written: date) -> str:
    """What in a span may still wait to happen, or the empty string. A record that has such a thing stays at hand."""
    if has_open_task(document, span):
        return "it has an open task"
    for day in days_ahead(document, span, today, written):
        if day.is_exact:
            return f"it names {day.last}, which is still to come"
        return f"it names a time that may last until {day.last}"
    return ""


def why_lasting(document: Document, span: Span, today: date, written: date) -> str:
    """Why age says nothing about a span of a live file, or the empty string."""
    if cause := why_open(document, span, today, written):
        return cause
    if any(map(_names_open_things, trail(document, span.start))):
        return "it stands among open tasks"
    return "it states a standing rule" if is_standing_rule(document, span) else ""
