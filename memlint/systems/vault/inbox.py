"""Notes that wait in a vault's inbox."""

import re
from collections.abc import Iterator

from memlint.model.changes import HOUSEKEEPING, Append, Change, Fix, Move, Spot, withheld
from memlint.model.pages import Page
from memlint.model.rule import NOTICE, Fault, Step, advice, example, rule
from memlint.model.writing import escaped_cell, insert_lines, new_table, row_of, slug, table_row
from memlint.parse.document import Span
from memlint.parse.frontmatter import fields, frontmatter, misplaced_frontmatter, text_value
from memlint.parse.markdown import below_its_title, find_heading, headings, prose, section, tables
from memlint.parse.quoting import quote
from memlint.parse.vocabulary import is_common_word
from memlint.patterns import regex
from memlint.systems.vault.filing import complete_frontmatter, opening_heading
from memlint.systems.vault.samples import vault_context
from memlint.systems.vault.store import CONTEXT, VaultStore
from memlint.tree import paths

_FOLDERS = {"research": "Research", "reference": "Research", "note": "Notes", "decision": "Decisions"}
_KNOWLEDGE = "knowledge-extract"
_TYPE_IN_TITLE = regex(
    r"(?i)^\W*+(?:\d{4}-\d\d-\d\d\W++)?(research|reference|decision)(?: notes?| record| log)?"
    r"(?:\s*+[:\])—–]|\s-|-|\s(?:on|about|into|to)\b|$)"
    r"|[\s(\[-](research|decision)(?: notes?)?[)\]]?$"
)
_DOCUMENT_INDEX = "Document Index"


@rule("vault-inbox-item", NOTICE, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("File the note under its project, or give it `type` and `project` in its frontmatter.")
@example(
    bad={**vault_context(), "_inbox/Door.md": "The kiln door sticks.\n"},
    good={"_inbox/Door.md": None, "Projects/kiln/Notes/Door.md": "The kiln door sticks.\n"},
)
def inbox_item(store: VaultStore) -> Iterator[Fault]:
    """A file waits in `_inbox/`.

    A note's project is certain if the frontmatter names it, or if the text has exactly one project's folder name as a
    whole word. A name that is a common word counts only as a link, as a tag or beside the word "project". The type is
    the frontmatter's, else the one that the title gives, else `note`. The fix then moves the note to the project's
    `Research/`, `Notes/` or `Decisions/` (a knowledge extract to `Knowledge/`), completes its frontmatter and lists it
    in the Document Index. Files that are not Markdown are only listed.
    """
    for page in store.inbox:
        kind, projects = _kind(page), _likely_projects(store, page)
        likely = " or ".join(map(quote, projects[:3])) if projects else "no known project"
        cause = _why_not_filed(store, page, kind, projects)
        fix = withheld(HOUSEKEEPING, page.path, cause) if cause else _route(store, page, kind, projects[0])
        yield Fault(page.path, None, f"the note waits in the inbox; it looks like {quote(kind)} for {likely}", fix=fix)
    for path in store.other_inbox_files:
        yield Fault(
            path, None, "the file waits in the inbox", help="File it under its project, or turn it into a note."
        )


def _kind(page: Page) -> str:
    document = page.document
    titles = (text_value(document, "title"), *(h.text for h in headings(document)[:1]), paths.stem(page.name))
    given = next((found[1] or found[2] for text in titles if (found := _TYPE_IN_TITLE.search(text))), "note")
    return (text_value(document, "type") or given).lower()


def _likely_projects(store: VaultStore, page: Page) -> list[str]:
    if declared := text_value(page.document, "project"):
        return [name for name in store.projects if slug(name) == slug(declared)]
    return [
        name for name in store.projects if _names_project(paths.composed(prose(page.document)), paths.composed(name))
    ]


def _names_project(text: str, name: str) -> bool:
    word = rf"{re.escape(name)}(?![\w-])"
    if re.search(rf"(?i)(?:#|\[\[(?:projects/)?|\bproject:? ){word}|(?<![\w-]){word} project\b", text):
        return True
    # A folder that is spelled as a name is named as one. In lower case its word means something else.
    flags = 0 if name.istitle() and name.isalpha() else re.IGNORECASE
    return not is_common_word(name) and bool(re.search(rf"(?<![\w-]){word}", text, flags))


def _why_not_filed(store: VaultStore, page: Page, kind: str, projects: list[str]) -> str:
    block, found = frontmatter(page.document), fields(page.document)
    if misplaced_frontmatter(page.document) or (block and found and (found.error or not block.is_closed)):
        return "its frontmatter cannot be read"
    if len(projects) != 1:
        return f"it names {'several projects' if projects else 'no project'}; set `project` in its frontmatter"
    if paths.join(store.projects[projects[0]], CONTEXT) not in store.pages:
        return f"{quote(projects[0])} has no `{CONTEXT}` to list it in"
    return "" if kind in (*_FOLDERS, _KNOWLEDGE) else f"no folder is known for the type {quote(kind)}"


def _route(store: VaultStore, page: Page, kind: str, project: str) -> Fix:
    context = store.pages[paths.join(store.projects[project], CONTEXT)]
    home = (store.root, "Knowledge") if kind == _KNOWLEDGE else (store.projects[project], _FOLDERS[kind])
    destination = paths.join(store.subfolder(*home), paths.basename(page.path))
    if destination in store.tree.files:
        return withheld(HOUSEKEEPING, page.path, f"{quote(destination)} exists already")
    listed, moved = _list(store, context, page, destination), Move(page.path, destination)
    changes = (*complete_frontmatter(store, page, kind, project), listed, moved)
    quotes = (page.path,) if _summary(page) else ()
    return Fix(HOUSEKEEPING, f"file the {kind} under {quote(project)}", changes, destination, quotes=quotes)


def _summary(page: Page) -> str:
    """For the Document Index. Without one, a heading that says more than the file's name stands in."""
    heading = opening_heading(page.document)
    return text_value(page.document, "summary") or ("" if slug(heading) in slug(paths.stem(page.name)) else heading)


def _list(store: VaultStore, context: Page, page: Page, destination: str) -> Change:
    name = paths.stem(destination)
    is_unique = len(store.tree.by_folded_name[paths.folded(paths.basename(page.path))]) == 1
    target = name if is_unique else paths.below(destination, store.root).removesuffix(".md")
    link = escaped_cell(name) if set(target) & set("[]|#^`") else f"[[{target}]]"
    summary = escaped_cell(_summary(page))
    status = escaped_cell(text_value(page.document, "status") or "draft")
    heading = find_heading(context.document, _DOCUMENT_INDEX)
    body = section(context.document, heading) if heading else Span(0, 0)
    if table := next((table for table in tables(context.document) if body.holds(table.span.start)), None):
        table = below_its_title(context.document, table, "document", "file", "summary", "status")
        location = escaped_cell(paths.relative(paths.parent(destination), paths.parent(context.path)) + "/")
        cells = {
            "location": location,
            "summary": summary,
            "description": summary,
            "status": status,
            table.columns[0]: link,
        }
        return insert_lines(context, table.span.end, table_row(table, cells))
    head = new_table("Document", "Summary", "Status")
    spot = Spot(context.path, heading.text if heading else _DOCUMENT_INDEX, table_head=head)
    return Append(spot, row_of((link, summary, status)))
