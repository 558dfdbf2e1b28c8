"""Cog files that overflow into the glacier."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from memlint.layouts.cog import ACTIONS, GLACIER, OBSERVATIONS, SELF_OBSERVATIONS, CogStore, Domain
from memlint.layouts.cog_entries import Observation, actions, entities, observations, top_level_items
from memlint.layouts.store import Page
from memlint.parse.dates import parse_date
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import frontmatter, key_lines, text_value
from memlint.parse.markdown import headings, section, starting_in
from memlint.parse.quoting import count
from memlint.rules.base import HOUSEKEEPING, NOTICE, Append, Change, Edit, Example, Fault, Fix, Step, rule
from memlint.rules.edits import appended, carry, cut, slug, yaml_string
from memlint.rules.samples import cog_files, numbered
from memlint.tree import paths

ENTITIES_KIND = "entities-inactive"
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
    """Append entries to a glacier file and bring its frontmatter up to date. The caller cuts them."""
    path = glacier_path(store, page, f"{kind}-{suffix}" if suffix else kind)
    texts = tuple(carry(store, page, span, path) for span, _ in entries)
    there = store.project.document(path)
    old = there.text if there else ""
    result = Document((old + appended(old, texts)).encode())
    months = [f"{day:%Y-%m}" for _, day in entries if day] + re.findall(r"\d{4}-\d\d", text_value(result, "date_range"))
    months = months or [f"{store.project.today:%Y-%m}"]
    is_tagged = kind == "observations"
    wanted = {
        "type": kind,
        "domain": _plain(store.domain_of(page).id),
        **({"tags": f"[{_plain(suffix)}]"} if is_tagged else {}),
        "date_range": f"{min(months)} to {max(months)}",
        "entries": str(len(entities(result) if kind == ENTITIES_KIND else top_level_items(result))),
        "summary": _SUMMARIES[kind] + (f" tagged {suffix}" if is_tagged else ""),
    }
    header = "---\n" + "".join(f"{key}: {value}\n" for key, value in wanted.items()) + "---\n"
    if there is None:
        return [Append(path, texts, header)]
    return [*_update_frontmatter(path, there, wanted, header), Append(path, texts)]


def _plain(text: str) -> str:
    is_a_word = re.fullmatch(r"[^\W\d][\w/-]*", text) and text.lower() not in ("true", "false", "null")
    return text if is_a_word else yaml_string(text)


def _update_frontmatter(path: str, document: Document, wanted: dict[str, str], header: str) -> Iterator[Edit]:
    block = frontmatter(document)
    if block is None:
        yield Edit(path, Span(0, 0), header)
        return
    present = {line.key: line for line in key_lines(document, block.inner) if not line.indent}
    for key in ("date_range", "entries"):
        if key in present:
            yield Edit(path, Span(present[key].key_span.end, present[key].value.end), f": {wanted[key]}")
    if added := "".join(f"{key}: {value}\n" for key, value in wanted.items() if key not in present):
        yield Edit(path, Span(block.inner.end, block.inner.end), added)


def _primary_tag(observation: Observation, domain: Domain) -> str:
    """In a work domain every entry is tagged `work`, which therefore says nothing."""
    tags = observation.tags
    is_work = domain.is_work or paths.is_within(domain.folder, "work")
    return slug("".join((tags[1:] if is_work and tags[:1] == ["work"] and tags[1:] else tags)[:1])) or "untagged"


@rule(
    "cog-observation-overflow",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="Move the oldest to the glacier, by primary tag.",
    example=Example(
        bad=cog_files(observations=numbered("- 2026-06-10 [garden]: Watered bed {}", 51)),
        good={"memory/home/observations.md": "- 2026-06-10 [garden]: Watered every bed\n"},
    ),
)
def observation_overflow(store: CogStore, *, max_entries: int = 50) -> Iterator[Fault]:
    """A log has more observations than Cog keeps at hand.

    The fix moves the oldest to `glacier/<domain>/observations-<tag>.md`, leaving `max-entries`.
    """
    for page in store.called(OBSERVATIONS, SELF_OBSERVATIONS):
        every = observations(page.document)
        if len(every) <= max_entries:
            continue
        dated = [(observation.day, observation) for observation in every if observation.day]
        is_newest_first = bool(dated) and dated[0][0] > dated[-1][0]
        oldest = sorted(dated[::-1] if is_newest_first else dated, key=lambda pair: pair[0])[: len(every) - max_entries]
        by_tag: dict[str, list[tuple[Span, date | None]]] = {}
        for day, observation in oldest:
            by_tag.setdefault(_primary_tag(observation, store.domain_of(page)), []).append((observation.span, day))
        changes = [
            c for tag, entries in by_tag.items() for c in to_glacier(store, page, "observations", entries, suffix=tag)
        ]
        changes += [cut(page, observation.span) for _, observation in oldest]
        reason = f"archive the {count(len(oldest), 'oldest observation')}"
        fix = Fix(HOUSEKEEPING, reason, tuple(changes), paths.parent(glacier_path(store, page, ""))) if oldest else None
        yield Fault(page.path, None, f"the log has {len(every)} observations, over the limit of {max_entries}", fix=fix)


@rule(
    "cog-done-overflow",
    NOTICE,
    on=CogStore,
    fixes=(HOUSEKEEPING,),
    step=Step.ARCHIVE,
    help="Move them to the glacier.",
    example=Example(
        bad=cog_files(action_items=numbered("- [x] Errand {} (done 2026-06-02)", 11)),
        good={"memory/home/action-items.md": "- [ ] Book the sweep (added 2026-06-10)\n"},
    ),
)
def done_overflow(store: CogStore, *, max_entries: int = 10) -> Iterator[Fault]:
    """Finished action items or implemented improvements have piled up.

    The fix moves all of them to `action-items-done.md` or `improvements-done-<year>.md` in the glacier.
    """
    for page in store.called(ACTIONS, "improvements.md"):
        document = page.document
        if paths.basename(page.name) == ACTIONS:
            kind, suffix = "action-items-done", ""
            done = [(a.item.span, a.day("done") or a.day("added")) for a in actions(document) if not a.is_open]
        else:
            kind, suffix = "improvements-done", str(store.project.today.year)
            heading = next((h for h in headings(document) if h.text.lower().startswith("implemented")), None)
            listed = starting_in(top_level_items(document), section(document, heading)) if heading else ()
            done = [(item.span, parse_date(document[item.span])) for item in listed]
        if len(done) > max_entries:
            what = f"{len(done)} {_SUMMARIES[kind].lower()}"
            changes = (*to_glacier(store, page, kind, done, suffix=suffix), *(cut(page, span) for span, _ in done))
            fix = Fix(
                HOUSEKEEPING,
                f"archive {what}",
                changes,
                changes[0].path if isinstance(changes[0], Edit | Append) else "",
            )
            yield Fault(page.path, None, f"the file has {what}, over the limit of {max_entries}", fix=fix)
