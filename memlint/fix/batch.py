"""Fixes that can be applied to one state of the tree together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memlint.engine.findings import Finding
from memlint.fix.writes import DeclinedError, Write, edited
from memlint.layouts.project import Project
from memlint.parse.document import Document, Span
from memlint.parse.quoting import quote
from memlint.rules.base import Append, Edit, Fix, Move
from memlint.rules.edits import appended, ends_in_open_block


class Job(NamedTuple):
    finding: Finding
    fix: Fix

    @property
    def moves(self) -> list[Move]:
        return [change for change in self.fix.changes if isinstance(change, Move)]

    @property
    def source(self) -> str:
        return self.moves[0].source if self.moves else self.finding.fault.path

    @property
    def destination(self) -> str:
        return self.moves[0].destination if self.moves else self.fix.destination

    @property
    def receivers(self) -> set[str]:
        return {change.path for change in self.fix.changes if isinstance(change, Append)}

    @property
    def givers(self) -> set[str]:
        """The files that lose text."""
        edits = (change for change in self.fix.changes if isinstance(change, Edit))
        return {edit.path for edit in edits if edit.span.end > edit.span.start} - self.receivers


def jobs_of(finding: Finding) -> Iterator[Job]:
    """Files that move for the same reason move independently."""
    if (fix := finding.fault.fix) is None:
        return
    if all(isinstance(change, Move) for change in fix.changes):
        yield from (Job(finding, fix._replace(changes=(change,))) for change in fix.changes)
    else:
        yield Job(finding, fix)


def compatible(project: Project, jobs: Sequence[Job]) -> list[Job]:
    """The jobs that do not get in each other's way. The others are asked for again on the changed tree."""
    chosen: list[Job] = []
    edits: dict[str, list[Edit]] = {}
    receivers: set[str] = set()
    givers: set[str] = set()
    moved: set[str] = set()
    for job in jobs:
        is_free = receivers.isdisjoint(job.givers) and givers.isdisjoint(job.receivers)
        for change in job.fix.changes:
            if isinstance(change, Edit):
                is_free = is_free and not any(_collide(change, other) for other in edits.get(change.path, ()))
            elif isinstance(change, Move):
                is_free = is_free and change.destination.casefold() not in moved
            elif change.path in receivers:
                # Each was worked out for the file as it is, with its own header or heading if that was missing.
                is_free = is_free and change.path in project.tree.files and not change.entries[0].startswith("#")
        if is_free:
            chosen.append(job)
            receivers |= job.receivers
            givers |= job.givers
            moved |= {move.destination.casefold() for move in job.moves}
            for change in job.fix.changes:
                if isinstance(change, Edit):
                    edits.setdefault(change.path, []).append(change)
    return chosen


def _collide(one: Edit, other: Edit) -> bool:
    if one.span == other.span and one.span.start == one.span.end:
        return one.text == other.text or one.text.count("\n") > 1 or other.text.count("\n") > 1
    return one.span.overlaps(other.span)


def text_writes(project: Project, jobs: Sequence[Job]) -> list[Write]:
    """For the edits and appends. A file that receives text is written before the file that gives it up."""
    edits: dict[str, list[tuple[Span, str]]] = {}
    appends: dict[str, list[Append]] = {}
    endings: dict[str, str] = {}
    for job in jobs:
        for change in job.fix.changes:
            if isinstance(change, Edit):
                edits.setdefault(change.path, []).append((change.span, change.text))
            elif isinstance(change, Append):
                appends.setdefault(change.path, []).append(change)
                if change.path not in endings:
                    endings[change.path] = job.finding.document.line_ending if job.finding.document else "\n"
    writes = []
    for path in dict.fromkeys([*appends, *edits]):
        document = project.document(path)
        content = edited(document, edits.get(path, ())) if document else None
        if document is None and (path in project.tree.files or path in edits):
            raise DeclinedError(f"{quote(path)} cannot be read")
        if path in appends:
            content = _with_entries(path, content, appends[path], endings[path])
        if document is None or content != document.content:
            writes.append(Write(path, document.content if document else None, content))
    return writes


def _with_entries(path: str, content: bytes | None, appends: list[Append], ending: str) -> bytes:
    entries = [entry for append in appends for entry in append.entries]
    if content is None:
        text = appends[0].header + appended(appends[0].header, entries)
        return text.replace("\n", ending).encode("utf-8", "replace")
    document = Document(content)
    if ends_in_open_block(document):
        raise DeclinedError(f"{quote(path)} ends inside a code block or a comment")
    end = len(document.text)
    return edited(document, [(Span(end, end), appended(document.text, entries))])
