"""Notes that wait in a vault's inbox."""

import re
from collections.abc import Iterator

from memlint.layouts.store import Page
from memlint.layouts.vault import CONTEXT, VaultStore
from memlint.parse.document import Span
from memlint.parse.frontmatter import fields, frontmatter, text_value, values
from memlint.parse.markdown import find_heading, prose, section, tables
from memlint.parse.quoting import quote
from memlint.rules.base import HOUSEKEEPING, NOTICE, Append, Change, Edit, Example, Fault, Fix, Step, rule
from memlint.rules.edits import as_cell, insert_lines, move, new_table, row_of, slug, table_row, yaml_string
from memlint.rules.samples import vault_context
from memlint.tree import paths

_FOLDERS = {"research": "Research", "reference": "Research", "note": "Notes", "decision": "Decisions"}
_KNOWLEDGE = "knowledge-extract"
_DOCUMENT_INDEX = "Document Index"


@rule(
    "vault-inbox-item",
    NOTICE,
    on=VaultStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="File the note under its project, or give it `type` and `project` in its frontmatter.",
    example=Example(
        bad={**vault_context(), "_inbox/Door.md": "The kiln door sticks.\n"},
        good={"_inbox/Door.md": None, "Projects/kiln/Notes/Door.md": "The kiln door sticks.\n"},
    ),
)
def inbox_item(store: VaultStore) -> Iterator[Fault]:
    """A note waits in `_inbox/`.

    Its project is certain if the frontmatter names it, or if the text has exactly one project's folder name as a whole
    word. Its type is the frontmatter's, or `note`. The fix then moves it to the project's `Research/`, `Notes/` or
    `Decisions/` (a knowledge extract to `Knowledge/`), completes its frontmatter and lists it in the Document Index.
    """
    for page in store.inbox:
        kind = text_value(page.document, "type").lower() or "note"
        projects = _likely_projects(store, page)
        likely = " or ".join(map(quote, projects[:3])) if projects else "no known project"
        fix = _route(store, page, kind, projects[0]) if len(projects) == 1 else None
        yield Fault(page.path, None, f"the note waits in the inbox; it looks like {quote(kind)} for {likely}", fix=fix)


def _likely_projects(store: VaultStore, page: Page) -> list[str]:
    if declared := text_value(page.document, "project"):
        return [name for name in store.projects if slug(name) == slug(declared)]
    text = paths.folded(prose(page.document))
    return [name for name in store.projects if re.search(rf"(?<![\w-]){re.escape(paths.folded(name))}(?![\w-])", text)]


def _route(store: VaultStore, page: Page, kind: str, project: str) -> Fix | None:
    context = store.pages.get(paths.join(store.projects[project], CONTEXT))
    block, found = frontmatter(page.document), fields(page.document)
    is_sound = not (block and found) or (block.is_closed and not found.error)
    if context is None or not is_sound or kind not in (*_FOLDERS, _KNOWLEDGE):
        return None
    home = (store.root, "Knowledge") if kind == _KNOWLEDGE else (store.projects[project], _FOLDERS[kind])
    destination = paths.join(store.subfolder(*home), paths.basename(page.path))
    if (moved := move(store, page, destination)) is None:
        return None
    changes = (*_complete_frontmatter(store, page, kind, project), _list(store, context, page, destination), moved)
    return Fix(HOUSEKEEPING, f"file the {kind} under {quote(project)}", changes, destination)


def _complete_frontmatter(store: VaultStore, page: Page, kind: str, project: str) -> Iterator[Edit]:
    today = store.project.today
    wanted = {
        "title": yaml_string(paths.stem(page.path)),
        "type": kind,
        "project": project if re.fullmatch(r"[A-Za-z][\w-]*", project) else yaml_string(project),
        "created": today,
        "updated": today,
        "status": "draft",
        "confidence": "low",
    }
    lines = "".join(f"{key}: {value}\n" for key, value in wanted.items() if key not in values(page.document))
    if (block := frontmatter(page.document)) is None:
        yield Edit(page.path, Span(0, 0), f"---\n{lines}---\n")
    elif lines:
        yield Edit(page.path, Span(block.inner.end, block.inner.end), lines)


def _list(store: VaultStore, context: Page, page: Page, destination: str) -> Change:
    name = paths.stem(destination)
    is_unique = len(store.project.files_by_folded_name[paths.folded(paths.basename(page.path))]) == 1
    target = name if is_unique else paths.below(destination, store.root).removesuffix(".md")
    link = as_cell(name) if set(target) & set("[]|#^`") else f"[[{target}]]"
    summary = as_cell(text_value(page.document, "summary"))
    status = as_cell(text_value(page.document, "status") or "draft")
    heading = find_heading(context.document, _DOCUMENT_INDEX)
    body = section(context.document, heading) if heading else Span(0, 0)
    if table := next((table for table in tables(context.document) if body.holds(table.span.start)), None):
        location = as_cell(paths.relative(paths.parent(destination), paths.parent(context.path)) + "/")
        cells = {
            "location": location,
            "summary": summary,
            "description": summary,
            "status": status,
            table.columns[0]: link,
        }
        return insert_lines(context, table.span.end, table_row(table, cells))
    listing = new_table("Document", "Summary", "Status") + row_of((link, summary, status))
    if heading:
        return insert_lines(context, heading.end, f"\n{listing}\n")
    return Append(context.path, (f"## {_DOCUMENT_INDEX}\n\n{listing}",))
