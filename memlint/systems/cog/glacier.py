"""Cog files that overflow into the glacier."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from memlint.model.changes import HOUSEKEEPING, Change, Fix, Insert, Regenerate, Relocate, Spot, withheld
from memlint.model.pages import Page
from memlint.model.rule import NOTICE, Fault, Step, advice, example, rule
from memlint.model.writing import origin, slug, yaml_string
from memlint.parse.dates import parse_date
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import frontmatter, key_lines, text_value
from memlint.parse.markdown import headings, plain_label, section, starting_in
from memlint.parse.over import why_open
from memlint.parse.quoting import count
from memlint.parse.secrets import redact
from memlint.parse.units import obstacle
from memlint.rules.samples import numbered
from memlint.systems.cog.generated import glacier_counts
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import ACTIONS, GLACIER, OBSERVATIONS, SELF_OBSERVATIONS, CogStore, Domain
from memlint.systems.cog.syntax import Observation, actions, entities, observations, top_level_items
from memlint.tree import paths

ENTITIES_KIND = "entities-inactive"
_NONE_CAN_GO = "the entries that are due are unfinished, undated or tied to the text around them"
_SUMMARIES = {
    "observations": "Archived observations",
    "action-items-done": "Finished action items",
    "improvements-done": "Implemented improvements",
    ENTITIES_KIND: "Inactive entities",
}


def glacier_path(store: CogStore, page: Page, stem: str) -> str:
    return paths.join(store.root, f"{GLACIER}/{store.domain_of(page).folder}/{stem}.md")


def to_glacier(
    store: CogStore, page: Page, kind: str, entries: Sequence[tuple[Span, date | None]], *, suffix: str = ""
) -> list[Change]:
    """Move entries to a glacier file, and bring its frontmatter up to date."""
    path = glacier_path(store, page, f"{kind}-{suffix}" if suffix else kind)
    there = store.project.document(path)
    old = there or Document(b"")
    months = [f"{day:%Y-%m}" for _, day in entries if day] + re.findall(r"\d{4}-\d\d", text_value(old, "date_range"))
    months = months or [f"{store.project.today:%Y-%m}"]
    is_tagged = kind == "observations"
    wanted = {
        "type": kind,
        "domain": _plain(store.domain_of(page).id),
        **({"tags": f"[{_plain(suffix)}]"} if is_tagged else {}),
        "date_range": f"{min(months)} to {max(months)}",
        "entries": str(len(entities(old) if kind == ENTITIES_KIND else top_level_items(old)) + len(entries)),
        "summary": _SUMMARIES[kind] + (f" tagged {suffix}" if is_tagged else ""),
    }
    header = "---\n" + "".join(f"{key}: {value}\n" for key, value in wanted.items()) + "---\n"
    moves = (Relocate(page.path, span, Spot(path, f"From {origin(page, span)}", header)) for span, _ in entries)
    return [*(_update_frontmatter(path, there, wanted, header) if there else ()), *moves]


def _is_movable(store: CogStore, page: Page, span: Span, written: date | None) -> bool:
    """Whether a log entry may go to the glacier. Unlike in live files, a standing rule does not hold it back."""
    today = store.project.today
    return not (obstacle(page.document, span) or why_open(page.document, span, today, written or today))


def _plain(text: str) -> str:
    is_a_word = re.fullmatch(r"[^\W\d][\w/-]*", text) and text.lower() not in ("true", "false", "null")
    return text if is_a_word else yaml_string(text)


def _update_frontmatter(path: str, document: Document, wanted: dict[str, str], header: str) -> Iterator[Change]:
    block = frontmatter(document)
    if block is None:
        yield Insert(path, 0, header)
        return
    yield from (Regenerate(path, span, wanted[key]) for key, span in glacier_counts(document).items())
    present = {line.key.lower() for line in key_lines(document, block.inner) if not line.indent}
    if added := "".join(f"{key}: {value}\n" for key, value in wanted.items() if key not in present):
        yield Insert(path, block.inner.end, added)


def _primary_tag(store: CogStore, observation: Observation, domain: Domain) -> str:
    """The tag that names an observation's glacier file. In a work domain, `work` is skipped: every entry has it."""
    tags = [redact(tag, store.project.documents.known_secrets()) for tag in observation.tags]
    is_work = domain.is_work or paths.is_within(domain.folder, "work")
    return slug("".join((tags[1:] if is_work and tags[:1] == ["work"] and tags[1:] else tags)[:1])) or "untagged"


@rule("cog-observation-overflow", NOTICE, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("Move the oldest to the glacier, by primary tag.")
@example(
    bad=cog_files(observations=numbered("- 2026-06-10 [garden]: Watered bed {}", 51)),
    good={"memory/home/observations.md": "- 2026-06-10 [garden]: Watered every bed\n"},
)
def observation_overflow(store: CogStore, *, max_entries: int = 50) -> Iterator[Fault]:
    """A log has more observations than Cog keeps at hand.

    The fix moves the oldest to `glacier/<domain>/observations-<tag>.md`, leaving `max-entries`. One with an
    open task or a date that is still to come stays.
    """
    for page in store.called(OBSERVATIONS, SELF_OBSERVATIONS):
        every = observations(page.document)
        if len(every) <= max_entries:
            continue
        dated = [(observation.day, observation) for observation in every if observation.day]
        surplus = len(every) - max_entries
        is_newest_first = bool(dated) and dated[0][0] > dated[-1][0]
        by_age = sorted(dated[::-1] if is_newest_first else dated, key=lambda pair: pair[0])
        oldest = [(day, found) for day, found in by_age[:surplus] if _is_movable(store, page, found.span, day)]
        domain = store.domain_of(page)
        by_tag: dict[str, list[tuple[Span, date | None]]] = {}
        for day, observation in oldest:
            by_tag.setdefault(_primary_tag(store, observation, domain), []).append((observation.span, day))
        changes = [
            c for tag, entries in by_tag.items() for c in to_glacier(store, page, "observations", entries, suffix=tag)
        ]
        reason = f"archive the {count(len(oldest), 'oldest observation')}"
        fix = Fix(HOUSEKEEPING, reason, tuple(changes), paths.parent(glacier_path(store, page, "")))
        fix = fix if oldest else withheld(HOUSEKEEPING, page.path, _NONE_CAN_GO)
        yield Fault(page.path, None, f"the log has {len(every)} observations, over the limit of {max_entries}", fix=fix)


@rule("cog-done-overflow", NOTICE, fixes=(HOUSEKEEPING,), step=Step.ARCHIVE)
@advice("Move them to the glacier.")
@example(
    bad=cog_files(action_items=numbered("- [x] Errand {} (done 2026-06-02)", 11)),
    good={"memory/home/action-items.md": "- [ ] Book the sweep (added 2026-06-10)\n"},
)
def done_overflow(store: CogStore, *, max_entries: int = 10) -> Iterator[Fault]:
    """Finished action items or implemented improvements have piled up.

    The fix moves them to `action-items-done.md` or `improvements-done-<year>.md` in the glacier.
    """
    for page in store.called(ACTIONS, "improvements.md"):
        document = page.document
        if paths.basename(page.name) == ACTIONS:
            kind, suffix = "action-items-done", ""
            done = [(a.item.span, a.day("done") or a.day("added")) for a in actions(document) if not a.is_open]
        else:
            kind, suffix = "improvements-done", str(store.project.today.year)
            heading = next((h for h in headings(document) if plain_label(h.text).startswith("implemented")), None)
            listed = starting_in(top_level_items(document), section(document, heading)) if heading else ()
            done = [(item.span, parse_date(document[item.span])) for item in listed]
        if len(done) > max_entries:
            what = f"{len(done)} {_SUMMARIES[kind].lower()}"
            fix = withheld(HOUSEKEEPING, page.path, _NONE_CAN_GO)
            if going := [(span, day) for span, day in done if _is_movable(store, page, span, day)]:
                changes = tuple(to_glacier(store, page, kind, going, suffix=suffix))
                destination = glacier_path(store, page, f"{kind}-{suffix}".rstrip("-"))
                fix = Fix(HOUSEKEEPING, f"archive {len(going)} {_SUMMARIES[kind].lower()}", changes, destination)
            yield Fault(page.path, None, f"the file has {what}, over the limit of {max_entries}", fix=fix)
