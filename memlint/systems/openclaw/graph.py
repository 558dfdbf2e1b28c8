"""Who refers to whom in an OpenClaw workspace."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property

from memlint.model.pages import Page, Role
from memlint.model.references import Reference
from memlint.parse.attachments import definitions
from memlint.parse.document import Document, Span, rare_fact
from memlint.parse.globs import literal_prefix
from memlint.parse.markdown import enclosing, headings, links, section, starting_in
from memlint.parse.plain_paths import find_paths, is_placeholder, mentions
from memlint.systems.openclaw.jobs import Job
from memlint.systems.openclaw.schedule import Schedule
from memlint.systems.openclaw.workspace import Workspace
from memlint.tree import paths


@rare_fact
def _markdown_paths_in_json(document: Document) -> list[str]:
    """Data files run to megabytes, so only the text around each `.md` is read."""
    text = document.text.replace("\\/", "/").replace("\\n", "  ").replace('\\"', "  ")
    found: set[str] = set()
    done = 0
    while (end := text.find(".md", done)) >= 0:
        found.update(m.path for m in find_paths(text[max(done, end - 300) : end + 3], []) if m.path.endswith(".md"))
        done = end + 3
    return sorted(found)


def without_closing_lines(document: Document, body: Span) -> str:
    """A rule and link definitions at the end of a section belong to the note."""
    text = document[body].rstrip()
    for span in sorted(definitions(document).values(), reverse=True):
        if span.start >= body.start and span.end >= body.start + len(text) > span.start:
            text = document.text[body.start : span.start].rstrip()
    return re.sub(r"(?:\A|\n)[-*_]{3,}\Z", "", text).rstrip()


def is_link_only(document: Document, heading_number: int) -> bool:
    """Whether a section is just a link, which is what a merge leaves behind."""
    body = section(document, headings(document)[heading_number])
    body = Span(body.start, body.start + len(without_closing_lines(document, body)))
    found = starting_in(links(document), body)
    rest = document.text[body.start : found[0].start] + document.text[found[0].end : body.end] if found else ""
    return len(found) == 1 and rest.strip(" \n-*>.:→").lower() in ("", "see", "moved to")


class Graph:
    def __init__(self, store: Workspace, schedule: Schedule) -> None:
        self._store, self._schedule = store, schedule
        self._targets: dict[str, set[str]] = {}

    def targets(self, page: Page) -> set[str]:
        """The files and folders that a file refers to."""
        if page.path not in self._targets:
            if page.document.is_markdown:
                found = {reference.path for reference in self._store.references.files(page)}
                patterns = (mention.path for mention in mentions(page.document) if is_placeholder(mention.path))
                found.update(self._resolve(page, list(patterns)))
            else:
                found = set(self._resolve(page, _markdown_paths_in_json(page.document)))
            self._targets[page.path] = found - {page.path}
        return self._targets[page.path]

    def job_targets(self, job: Job) -> set[str]:
        at_root = Page(paths.join(self._store.root, "cron"), "", Role.LIVE, Document(b""))
        return set(self._resolve(at_root, [mention.path for mention in find_paths(job.prompt, [])]))

    def _resolve(self, page: Page, written: list[str]) -> Iterator[str]:
        """A pattern such as `memory/people/<name>.md` refers to its folder."""
        for path in written:
            path = literal_prefix(paths.parent(path)) if is_placeholder(path) else path
            if path and (place := self._store.references.resolve_path(page, path)).is_found:
                yield place.path

    def covers(self, targets: set[str], page: Page) -> bool:
        """Whether the targets hold a file, or a folder of it that is more specific than `memory/` or `projects/`."""
        folders = (folder for folder in paths.ancestors(page.name) if "/" in folder)
        return page.path in targets or any(paths.join(self._store.root, folder) in targets for folder in folders)

    def spontaneous(self, note: Page) -> list[Reference]:
        """A daily note's references, without those that dreaming or a merge wrote."""
        document = note.document
        stubs = [
            body
            for number, heading in enumerate(headings(document))
            if is_link_only(document, number)
            and f"[{heading.text}](" in document[body := section(document, heading)].replace("\\", "").lstrip()[:300]
        ]
        return [
            reference
            for reference in self._store.references.files(note)
            if not (enclosing(stubs, reference.start) or self._store.is_generated_at(note, reference.start))
        ]

    def recent_notes(self, days: int) -> list[Page]:
        return [page for day, page in self._store.daily_notes if self._store.project.days_since(day) <= days]

    def named_by_notes(self, days: int) -> set[str]:
        return {reference.path for note in self.recent_notes(days) for reference in self.spontaneous(note)}

    @cached_property
    def named_by_jobs(self) -> set[str]:
        return {path for job in self._schedule.jobs for path in self.job_targets(job)}

    def is_named(self, page: Page, *, by_live_files_only: bool) -> bool:
        """The store's own files usually answer this, so the rest of the workspace is read only when they do not."""
        return (
            self.covers(self.named_by_jobs, page)
            or self.covers(self._named_by_members[by_live_files_only], page)
            or self.covers(self._named_by_bystanders[by_live_files_only], page)
        )

    @cached_property
    def _named_by_members(self) -> dict[bool, set[str]]:
        return self._named_by(list(self._store.pages.values()))

    @cached_property
    def _named_by_bystanders(self) -> dict[bool, set[str]]:
        return self._named_by(self._store.surroundings.bystanders)

    def _named_by(self, pages: Sequence[Page]) -> dict[bool, set[str]]:
        return {
            only_live: {
                path for page in pages if page.role is Role.LIVE or not only_live for path in self.targets(page)
            }
            for only_live in (True, False)
        }

    @cached_property
    def last_changed(self) -> dict[str, date]:
        """The day on which each live WARM file last changed. Empty at a commit, which does not read ages."""
        ages = self._store.project.ages
        return ages.files(self._store.root, list(self._store.warm)) if ages else {}

    def written_on(self, span: Span) -> date:
        """When these lines of the index last changed. Outside git, when the file did."""
        store = self._store
        page, ages = store.pages[store.anchor], store.project.ages
        if ages and store.tree.git is None:
            return ages.files(store.root, [page.path])[page.path]
        lines = (page.document[line].strip() for line in page.document.lines(page.document.whole_lines(span)))
        return max(self._line_ages.get((page.path, line), store.project.today) for line in lines if line)

    @cached_property
    def _line_ages(self) -> dict[tuple[str, str], date]:
        ages = self._store.project.ages
        return ages.lines([self._store.anchor], str.strip) if ages else {}
