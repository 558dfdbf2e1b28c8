"""The forms that prove an entry over, and what only looks like them. Today is 2026-06-15."""

import time
from datetime import date

import pytest

from memlint.parse.document import Document, Span
from memlint.parse.expiry import expiries
from memlint.parse.markdown import items
from memlint.parse.over import event_day, is_finished, lapsed_clause, why_lasting, why_open

TODAY, WRITTEN = date(2026, 6, 15), date(2026, 6, 1)


def finished(text, name="hot-memory.md"):
    """Whether the last item is."""
    document = Document(text.encode())
    return is_finished(document, items(document)[-1], name)


@pytest.mark.parametrize(
    "entry",
    [
        "Permit — DONE",
        "Permit - **DONE**",
        "Permit—DONE.",
        "Permit (DONE)",
        "Permit [RESOLVED]",
        "Permit — DONE (2026-06-10)",
        "Permit — ✅ DONE [[home/car]]",
        "Permit | status: DONE",
        "Mar 25: Internal release — DONE",
        "RESOLVED: the boiler, with a new valve",
        "**DONE:** permit",
        "[DONE] Permit",
        "Steuer — ERLEDIGT",
        "报税 — 已完成",
        "~~Permit~~",
        "[x] Permit",
    ],
)
def test_a_status_that_is_set_apart_proves_an_entry_finished(entry):
    assert finished(f"- {entry}\n")


@pytest.mark.parametrize(
    "entry",
    [
        "Tax return is NOT YET DONE",
        "Tax return — NOT DONE",
        "Tax return — almost DONE",
        "Tax return — DONE?",
        "Tax return — DONE by Friday",
        "Tax return 50% DONE",
        "Steuer noch nicht DONE",
        "Tell me when it is DONE",
        "Draft — DONE, review pending",
        "Kitchen open, bathroom — DONE",
        "Kitchen: open; bathroom — DONE",
        "Kitchen — open — bathroom — DONE",
        "RESOLVED: the boiler. The bill is unpaid",
        "DONE: draft; review is next",
        "RESOLVED: never lend the van",
        "Tickets go from REVIEW → DONE",
        "Set the status to: DONE",
        "The dispute is UNRESOLVED",
        "Degree — completed",
        "Permit — `DONE`",
        "~~Monday~~ Tuesday",
        "[x] Never ping after 22:00",
    ],
)
def test_a_status_word_in_a_sentence_proves_nothing(entry):
    assert not finished(f"- {entry}\n")


@pytest.mark.parametrize("box", ["[ ]", "[/]", "[>]", "[-]"])
def test_an_entry_with_an_unticked_box_in_it_is_not_finished(box):
    document = Document(f"- [x] Move\n  - {box} Pack\n".encode())
    assert not is_finished(document, items(document)[0], "MEMORY.md")


@pytest.mark.parametrize(
    ("above", "name", "is_done"),
    [
        ("# Memory\n", "MEMORY.md", True),
        ("", "memory/garden.md", True),
        ("## ✅ Garden tasks (June)\n", "MEMORY.md", True),
        ("## To-do\n### Garden\n", "MEMORY.md", True),
        ("## Aufgaben\n", "MEMORY.md", True),
        ("## 待办事项\n", "MEMORY.md", True),
        ("Action items:\n", "MEMORY.md", True),
        ("# List\n## Garden\n", "TODO.md", True),
        ("## Channels\n", "MEMORY.md", False),
        ("## Einstellungen\n", "MEMORY.md", False),
        ("## 通知\n", "MEMORY.md", False),
        ("## Task routing\n", "MEMORY.md", False),
        ("## Recurring tasks\n", "MEMORY.md", False),
        ("## Tasks\n### Preferences\n", "MEMORY.md", False),
        ("## Preferences\n", "TODO.md", False),
        ("Reach me by:\n", "MEMORY.md", False),
        ("- Reach me by\n  ", "MEMORY.md", False),
        ("# Vaccinations\n", "memory/health.md", False),
        ("", "memory/preferences.md", False),
    ],
)
def test_a_tick_counts_under_a_heading_of_tasks_or_under_none(above, name, is_done):
    assert finished(f"{above}- [x] Telegram\n", name) == is_done


def test_a_status_under_a_subject_counts_only_in_hot_memory():
    text = "## Labels\n- DONE: checked by two people\n"
    assert (finished(text), finished(text, "MEMORY.md")) == (True, False)


def event(entry):
    document = Document(f"- {entry}\n".encode())
    found = event_day(document, items(document)[0], WRITTEN)
    return found and (f"{found[0]:%m-%d}", found[1])


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Concert on 2026-06-10", ("06-10", True)),
        ("Concert on Wednesday, June 10 at 19:30", ("06-10", True)),
        ("Konzert am 10. Juni 2026", ("06-10", True)),
        ("**Jun 3:** delivered the crate", ("06-03", True)),
        ("Holiday 2026-06-01 to 2026-06-10", ("06-10", True)),
        ("Holiday from Jun 1 to Jun 10", ("06-10", True)),
        ("Holiday 2026-06-10 to 06-28", ("06-28", False)),
        ("Holiday 2026-06-10 – 28", ("06-28", False)),
        ("Holiday June 10-28", ("06-28", False)),
        ("Jun 3: dentist", ("06-03", True)),
        ("May 3: delivered the crate", ("05-03", True)),
        ("May 3: the door code is 4471", ("05-03", False)),
        ("2026-06-10 - 06-28: holiday", ("06-28", True)),
        ("2026-06-10 – 28 holiday", ("06-10", False)),
        ("Married on 10 June 2015", None),
        ("Dentist 2026-06-10", ("06-10", False)),
        ("Nüchtern seit 2026-06-10", ("06-10", False)),
        ("Holiday on 2026-06-10 for three weeks", None),
        ("Holiday 2026-06-10 onwards", None),
        ("Lease signed (2026-06-12); survey under way", None),
        ("2026-06-10: lease signed, survey under way", None),
        ("Rent due on 2026-06-10", None),
        ("Started the new tablets on 2026-06-10", None),
        ("Concert on 06/07/2026", None),
        ("Concert on 2026-06-10\n  - Return the scores", None),
    ],
)
def test_an_event_is_one_clause_with_its_day_at_either_end(entry, expected):
    assert event(entry) == expected


def lapsed(line):
    document = Document(f"{line} (until 2026-03)\n".encode())
    span = lapsed_clause(document, expiries(document)[0])
    return span and document[span].removesuffix(" (until 2026-03)")


@pytest.mark.parametrize(
    "fact",
    ["On exchange in Lyon", "**Role:** part-time nurse", "Pays $1,200.50 rent", "Works at [[work/kiln]]", "在里昂交换"],
)
def test_one_plain_clause_lapses_whole(fact):
    assert (lapsed(fact), lapsed(f"Lives in Oslo | {fact}")) == (fact, fact)


@pytest.mark.parametrize(
    "line",
    [
        *(f"Lives in Oslo{joint}on exchange" for joint in (" — ", "—", " – ", " - ", " / ", " + ", " → ", ": ", ", ")),
        "Lives in Oslo (Norway) on exchange",
        "Lives in Oslo while on exchange",
        "Wohnt in Oslo und studiert in Lyon",
        "住在奥斯陆，在里昂交换",
        "Works for Prof. Lindqvist",
        "Works at the dept. Chemistry",
        "Lodges at Sta. Maria",
        "Lives in Oslo. On exchange",
        "Lives in Oslo\non exchange",
        "Works for Acme (Ltd). Norway branch",
        "Woont in Oslo en studeert in Lyon",
        "オスロ在住でリヨンに留学中",
        "**Nurse on leave",
        "Lives in the old house by the lake near Oslo during her long exchange year",
    ],
)
def test_the_extent_of_a_lapsed_fact_is_in_doubt_at_any_inner_mark(line):
    assert lapsed(line) is None


def cause(text, ask=why_open):
    document = Document(f"{text}\n".encode())
    return ask(document, Span(0, len(document.text)), TODAY, WRITTEN)


@pytest.mark.parametrize(
    "text",
    [
        "TODO: call the bank",
        "- **Todo:** call the bank",
        "Rang Ann. Follow-up: send the form",
        "- [/] The tax return",
        "- [>] The tax return",
        "1. [?] The tax return",
        "| [ ] | The tax return |",
        "[] The tax return",
        "- **[ ]** The tax return",
        "- IN PROGRESS: the tax return",
        "- The tax return — PENDING",
        "Noch zu erledigen: Steuer",
        "- ⏳ The tax return",
        "## Next steps\n- Call the bank",
        "## À faire\nAppeler la banque",
        "**Next steps (once it rains):**\n- Sow",
        "## 明日待办\n- 报税",
        "## 待处理问题\n1. 报税",
        "- 房东未回复，需后续跟进",
        "## 5. 后续行动\n1. 报税",
        "- Permit: PENDING (Ann has to sign)",
        "- Permit: ⚠️ Pending Ann's signature",
        "| Permit | ⏸️ on hold |",
        "The pump failed. Need to order a new one.",
    ],
)
def test_an_open_task_keeps_a_record(text):
    assert cause(text) == "it has an open task"


@pytest.mark.parametrize("text", ["No pending tasks.", "There was no need to water.", "很期待春天", "招待客人"])
def test_a_word_of_waiting_in_a_sentence_is_no_task(text):
    assert cause(text) == ""


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Flight on 07/08/2026", "2026-08-07"),
        ("Flight on 01/07/2026", "2026-07-01"),
        ("Flight on 7/8/26", "2026-08-07"),
        ("Flug 7.8.2026", "2026-08-07"),
        ("Flight on 7/20", "2026-07-20"),
        ("Move in September 2026", "2026-09-30"),
        ("Move in September", "2026-09-30"),
        ("Move house September", "2026-09-30"),
        ("Move this autumn", "2027-06-02"),
        ("Stěhování září 2026", "2026-12-31"),
        ("Flight 20260708", "2026-07-08"),
        ("Flight 07/08", "2026-08-07"),
        ("Flight `2026-07-08`", "2026-07-08"),
        ("Move 2026-09", "2026-09-30"),
        ("Move Sep '26", "2026-09-30"),
        ("Move Q3 2026", "2026-09-30"),
        ("Move in 2027", "2027-12-31"),
        ("Move next month", "2026-08-02"),
        ("Move in 3 weeks", "2026-06-22"),
        ("party on july 4th", "2026-07-04"),
        ("Umzug am 3. Oktober", "2026-10-03"),
        ("Mudanza el 3 de octubre de 2026", "2026-10-03"),
        ("Déménagement en août 2026", "2026-08-31"),
        ("Переезд 3 октября", "2026-10-03"),
        ("Muutto 3. lokakuuta 2026", "2026-12-31"),
        ("10月3日搬家", "2026-10-03"),
        ("2026年10月搬家", "2026-10-31"),
        ("Away 2026-06-10 to 06-28", "2026-06-28"),
        ("Away 10 June - 28 June", "2026-06-28"),
    ],
)
def test_a_date_keeps_a_record_until_its_latest_reading(text, last):
    assert last in cause(text)


@pytest.mark.parametrize(
    "text",
    [
        "Updated TODO.md, and `TODO` in the code",
        "- [x] Called\n- [1] A source\n- [a](b.md)\n\nIt returns string[]",
        "## Next steps\n- [x] Call the bank\n\n## Pending\n",
        "Flew on 03/04/2026, 20 May, in April and 2026-06-14",
        "Scored 7/10 with 2048 bits, for $2030, in #2031, on 10.0.0.27",
        "They may 20 times ask. Budget 2025",
        "Ran at Mon Jun 1 19:29:31 UTC 2026",
        "2026-06-01 - 20 tests ran",
        "99/99/2026 0000-00-00 on 0/0 Q1 2000 13月",
    ],
)
def test_what_is_past_or_no_date_keeps_nothing(text):
    assert cause(text) == ""


def test_a_ticked_item_is_not_kept_by_the_open_list_that_it_starts():
    document = Document(b"To do:\n- [x] Call Ann\n- Pay the rent\n")
    assert why_open(document, items(document)[0].span, TODAY, WRITTEN) == ""


def test_an_entry_among_open_tasks_lasts():
    document = Document(b"## To do\n- Call Ann\n- Pay the rent on 2026-06-10\n")
    assert why_lasting(document, items(document)[1].span, TODAY, WRITTEN) == "it stands among open tasks"


@pytest.mark.parametrize("piece", ["1", "1-", "a ", " ", "[[a]] ", "Jun ", "— ", "*", "_", ". "])
def test_a_long_line_takes_linear_time(piece):
    started = time.process_time()
    text = f"- a{piece * 30_000}b (until 2026-03)"
    assert not finished(text) and not event(text[2:]) and not lapsed(text) and "open" not in cause(text, why_lasting)
    assert time.process_time() - started < 10
