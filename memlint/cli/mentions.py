"""`memlint mentions`."""

from argparse import Namespace
from collections.abc import Sequence
from math import ceil
from typing import Any

from memlint.cli.console import NO_MEMORY, open_session, tell
from memlint.engine.mentions import Hit, Note, by_need, find_mentions
from memlint.errors import MemlintError
from memlint.output.machine import to_json
from memlint.output.text import from_working_directory
from memlint.parse.quoting import count, listed, printable, quote, shorten
from memlint.parse.secrets import redact

LINE_LENGTH = 300
TARGETS_SHOWN, LINES_SHOWN = 3, 8


def run(arguments: Namespace) -> int:
    if not (arguments.targets or arguments.since):
        raise MemlintError("mentions needs a path, a name or --since")
    with open_session(arguments) as session:
        found = ((checker, note) for checker in session.checkers for note in find_mentions(checker, arguments.targets))
        notes = [(checker.project.shown(note.page.path), note) for checker, note in found]
        secrets, has_memory = session.library.known_secrets(), bool(session.stores())
    if arguments.since:
        notes.sort(key=lambda entry: by_need(entry[1]))
    if arguments.format == "json":
        lines = [_line_record(path, hit, secrets) for path, note in notes for hit in note.hits]
        ranking = {"notes": [_note_record(path, note, secrets) for path, note in notes]} if arguments.since else {}
        print(to_json(mentions=lines, **ranking), end="")
    else:
        for path, note in notes:
            entries = [(note.cited[0], _summary(note))] if arguments.since else [(h, _source(h)) for h in note.hits]
            for hit, text in entries:
                line, column = note.page.document.position(hit.offset)
                text = redact(text, secrets) if arguments.since else shorten(redact(text, secrets), LINE_LENGTH)
                print(printable(f"{from_working_directory(session.top, path)}:{line}:{column}: {text}"))
    totals = f"{count(sum(len(note.hits) for _, note in notes), 'line')} in {count(len(notes), 'file')}"
    order = ", first those whose code changed most" if arguments.since and len(notes) > 1 else ""
    tell(f"{totals}{order}." if has_memory else NO_MEMORY)
    return 0


def _source(hit: Hit) -> str:
    return hit.page.document[hit.page.document.line_at(hit.offset)].strip()


def _summary(note: Note) -> str:
    cited = [f"{quote(hit.target)} ({ceil(round(100 * hit.changed, 6))}% changed)" for hit in note.cited]
    lines = [str(hit.line) for hit in note.hits]
    targets, numbers = listed(cited[:TARGETS_SHOWN], len(cited)), listed(lines[:LINES_SHOWN], len(lines))
    return f"cites {targets}; line{'s' if len(lines) > 1 else ''} {numbers}"


def _line_record(path: str, hit: Hit, secrets: Sequence[str]) -> dict[str, Any]:
    line, column = hit.page.document.position(hit.offset)
    return {"path": path, "line": line, "column": column, "target": redact(hit.target, secrets)}


def _note_record(path: str, note: Note, secrets: Sequence[str]) -> dict[str, Any]:
    changed = {redact(hit.target, secrets): round(hit.changed, 4) for hit in note.cited}
    return {"path": path, "score": round(note.score, 3), "lines": [hit.line for hit in note.hits], "changed": changed}
