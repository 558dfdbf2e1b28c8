"""A vault's projects and their reasoning artifacts."""

import re
from collections.abc import Iterator
from datetime import date

from memlint.model.changes import HOUSEKEEPING, SAFE, Append, Change, Fix, Relocate, Spot, withheld
from memlint.model.conventions import once_if_not_adopted
from memlint.model.pages import Page
from memlint.model.rule import ERROR, NOTICE, WARNING, Fault, Related, Step, advice, example, normalised, rule
from memlint.model.writing import escaped_line, insert_lines, new_table
from memlint.parse.document import Document, Span
from memlint.parse.markdown import code_blocks, enclosing, find_heading
from memlint.parse.over import why_lasting
from memlint.parse.quoting import quote
from memlint.rules.agreement.copies import repeated_entries
from memlint.systems.vault.samples import vault_context
from memlint.systems.vault.store import CONTEXT, EVICTED, VaultStore
from memlint.systems.vault.syntax import (
    AGEING,
    DEAD,
    PRIORITIES,
    TITLE,
    Artifact,
    artifact_tables,
    artifacts,
    artifacts_heading,
)
from memlint.tree import paths

MIN_WORDS_OF_A_COPY = 3
_HEALTHY = vault_context("`[D] Fire with gas` | critical | 2026-06-01")
_ADVICE = {
    "critical": "Check whether what would invalidate it has happened. If not, give it today's date.",
    "volatile": "Decide: raise it to critical if it has held, or remove it.",
    "settled": "Move it to the project's `Decisions/` folder.",
}


@rule("vault-missing-context", ERROR)
@advice("Give the project a `_context.md`, or move the folder out of `Projects/`.")
@example(
    bad={**_HEALTHY, "Projects/wheel/Notes/Bearings.md": "Oil them.\n"},
    good={"Projects/wheel/_context.md": "# Wheel\n"},
)
def missing_context(store: VaultStore) -> Iterator[Fault]:
    """A folder in `Projects/` has no `_context.md`.

    An agent starts from that file, so the project is invisible to it. Missing subfolders are fine. A vault in which
    nearly no project has one gets one notice.
    """
    lacking = []
    for name, folder in store.projects.items():
        if store.tree.locate(f"{folder}/{CONTEXT}").is_missing and not store.project.is_excluded(f"{folder}/{CONTEXT}"):
            nearest = min((path for path in store.members if paths.is_within(path, folder)), default=store.anchor)
            lacking.append(Fault(nearest, None, f"the project {quote(name)} has no `{CONTEXT}`", name))
    yield from once_if_not_adopted(store, lacking, len(store.projects), f"projects have no `{CONTEXT}`")


@rule("vault-missing-artifacts", WARNING, fixes=(SAFE,))
@advice(f"Add the heading `{TITLE}` with a table under it.")
@example(bad={"Projects/kiln/_context.md": "# Kiln\n"}, good=_HEALTHY)
def missing_artifacts(store: VaultStore) -> Iterator[Fault]:
    """A project's `_context.md` has no Active Reasoning Artifacts table.

    Decisions and insights have nowhere to go. The fix adds an empty table. A vault in which nearly no project has one
    gets one notice.
    """
    folders, lacking = set(store.projects.values()), []
    for page in store.contexts:
        document = page.document
        if paths.parent(page.path) in folders and not artifact_tables(document):
            table = new_table("#", "Artifact", "Priority", "Date")
            change: Change = Append(Spot(page.path, TITLE), table)
            if heading := artifacts_heading(document):
                gap = "" if document.text.startswith("\n\n", heading.end) else "\n"
                change = insert_lines(page, heading.end, f"\n{table}{gap}")
            elif (index := find_heading(document, "Document Index")) and index.start:
                change = insert_lines(page, index.start - 1, f"## {TITLE}\n\n{table}\n")
            fix = Fix(SAFE, "add an empty table", (change,))
            lacking.append(Fault(page.path, None, f"the project has no `{TITLE}` table", fix=fix))
    yield from once_if_not_adopted(store, lacking, len(store.contexts), f"projects have no `{TITLE}` table")


def _rows(store: VaultStore) -> Iterator[tuple[Page, Artifact]]:
    return ((page, artifact) for page in store.contexts for artifact in artifacts(page.document))


def _judged_by_age(store: VaultStore) -> Iterator[tuple[Page, Artifact]]:
    for page, artifact in _rows(store):
        if artifact.priority not in (None, "embedded", *DEAD) and not artifact.has_expiry:
            yield page, artifact


def number_remark(artifact: Artifact) -> str:
    """Owners and their agents refer to a row by its number."""
    return f" (artifact {quote(f'#{artifact.number}')})" if artifact.number else ""


def _fault(page: Page, artifact: Artifact, problem: str, fix: Fix | None = None) -> Fault:
    message = f"{quote(artifact.text, 60)} {problem}{number_remark(artifact)}"
    subject = normalised(" ".join([artifact.written_date, *artifact.text.split()[:4]]))  # Rewording leaves it old.
    return Fault(page.path, artifact.span, message, subject, fix, label=artifact.priority or "")


def _evict(store: VaultStore, page: Page, artifact: Artifact) -> Fix:
    own, document, today = paths.parent(page.path), page.document, store.project.today
    if artifact.priority not in DEAD and (cause := _why_still_in_force(artifact, today)):
        return withheld(HOUSEKEEPING, page.path, cause)
    project = next((folder for folder in store.projects.values() if paths.is_within(own, folder)), own)
    destination = paths.join(store.subfolder(project, "Decisions"), EVICTED)
    head = document[artifact.table.header.span] + "\n|" + "---|" * len(artifact.table.columns) + "\n"
    spot = Spot(destination, f"From {escaped_line(page.name)}", f"# {paths.stem(EVICTED)}\n", table_head=head)
    reason = f"evict the {artifact.priority} row {quote(artifact.text, 60)}"
    return Fix(HOUSEKEEPING, reason, (Relocate(page.path, artifact.span, spot),), destination)


def _why_still_in_force(artifact: Artifact, today: date) -> str:
    """A row's text is usually a code span, so it is read as a note of its own."""
    row = Document(re.sub(r"^\[\w\] |`", "", artifact.text).encode())
    return why_lasting(row, Span(0, len(row.text)), today, artifact.day or today)


@rule("vault-artifact-format", WARNING)
@advice(f"Write the date as YYYY-MM-DD, and the priority as one of {', '.join(PRIORITIES)}.")
@example(bad=vault_context("`[D] Fire with gas` | critical | last spring"), good=_HEALTHY)
def artifact_format(store: VaultStore) -> Iterator[Fault]:
    """An artifact's date or priority cannot be read, so its age cannot be judged.

    Columns are found by heading. Where a cell is empty, a `[priority]` or `[date]` in the text stands in. A row
    that a blank line and an indent have cut off from its table counts too: it shows as code, and is judged only by age.
    """
    for page, artifact in _rows(store):
        if enclosing(code_blocks(page.document), artifact.span.start):
            fault = _fault(page, artifact, "is cut off from its table, and shows as code")
            yield fault._replace(subject=f"{fault.subject} indented", help="Remove the indent and the gap above.")
    for page, artifact in _judged_by_age(store):
        unread = {"date": artifact.written_date} if artifact.day is None else {}
        if artifact.priority not in AGEING and not artifact.is_seed:
            unread["priority"] = artifact.priority or ""
        if unread:
            parts = (
                f"the unreadable {name} {quote(text, 30)}" if text else f"no {name}" for name, text in unread.items()
            )
            yield _fault(page, artifact, f"has {' and '.join(parts)}")


@rule("vault-stale-artifact", WARNING, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("Review a critical row, resolve a volatile one, and move a settled one to `Decisions/`.")
@example(bad=vault_context("`[D] Fire with gas` | critical | 2026-01-10"), good=_HEALTHY)
def stale_artifact(
    store: VaultStore,
    *,
    critical_max_age_days: int = 90,
    volatile_max_age_days: int = 30,
    settled_max_age_days: int = 90,
) -> Iterator[Fault]:
    """An artifact is older than its priority allows.

    A row with `expires:` is left to `expired-entry`. Seeds, `embedded` rows and tables without a Priority column are
    not judged. The fix moves settled rows to `Decisions/Evicted artifacts.md`, unless they state a standing rule or
    name a day that is still to come.
    """
    limits = dict(zip(AGEING, (critical_max_age_days, volatile_max_age_days, settled_max_age_days), strict=True))
    for page, artifact in _judged_by_age(store):
        priority = artifact.priority or ""
        age = store.project.days_since(artifact.day) if artifact.day else 0
        if not artifact.is_seed and age > limits.get(priority, age):
            fix = _evict(store, page, artifact) if priority == "settled" else None
            problem = f"is {priority} and {age} days old, over the limit of {limits[priority]}"
            yield _fault(page, artifact, problem, fix)._replace(help=_ADVICE[priority])


@rule("vault-dead-artifact", WARNING, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE, replaces=("expired-entry",))
@advice("Move the row to the project's `Decisions/` folder.")
@example(bad=vault_context("`[D] Fire with wood` | superseded | 2026-06-01"), good=_HEALTHY)
def dead_artifact(store: VaultStore) -> Iterator[Fault]:
    """A noise, superseded or resolved row is still in the table.

    It is loaded with every session, whatever its age. The fix moves it to `Decisions/Evicted artifacts.md`, unless it
    is a seed.
    """
    for page, artifact in _rows(store):
        if artifact.priority in DEAD:
            stays = withheld(HOUSEKEEPING, page.path, "a seed is for its owner to act on or drop")
            fix = stays if artifact.is_seed else _evict(store, page, artifact)
            yield _fault(page, artifact, f"is marked {artifact.priority} and still in the table", fix)


@repeated_entries.register
def _repeated_artifacts(store: VaultStore) -> Iterator[Fault]:
    """In a vault, an artifact that stands in two projects counts too. Its text counts, without its tag, letter case and
    punctuation. Rows that are due for eviction are not judged.
    """
    first: dict[str, tuple[Page, Artifact]] = {}
    for page, artifact in _rows(store):
        words = re.findall(r"\w+", paths.folded(re.sub(r"^\[\w\]", "", artifact.text)))
        if len(words) >= MIN_WORDS_OF_A_COPY and artifact.priority not in DEAD:
            other, original = first.setdefault(" ".join(words), (page, artifact))
            if other is not page:
                fault = _fault(page, artifact, f"also stands in {quote(other.name)}")
                help = "Keep it in one project, or make it a note in `Knowledge/` that both link to."
                yield fault._replace(help=help, related=(Related(other.path, original.span, "the first copy"),))


@rule("vault-dormant-seed", NOTICE)
@advice("Act on the idea, or drop it.")
@example(bad=vault_context("`[S] Sell glaze` | settled | 2026-01-10"), good=_HEALTHY)
def dormant_seed(store: VaultStore, *, max_age_days: int = 90) -> Iterator[Fault]:
    """An `[S]` row, a deferred idea, has waited for a long time.

    Seeds have no priority age and are never moved.
    """
    for page, artifact in _judged_by_age(store):
        if artifact.is_seed and artifact.day and (age := store.project.days_since(artifact.day)) > max_age_days:
            yield _fault(page, artifact, f"has been a seed for {age} days, over the limit of {max_age_days}")
