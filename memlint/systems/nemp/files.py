"""The files around a Nemp store, and whether they agree with it."""

from collections.abc import Collection, Iterator
from datetime import timedelta

from memlint.model.changes import HOUSEKEEPING, SAFE, Fix, FixKind, withheld
from memlint.model.pages import Page
from memlint.model.rule import DATA, ERROR, NOTICE, WARNING, Blocks, Fault, Step, advice, example, normalised
from memlint.parse.quoting import count, quote, quote_all
from memlint.systems.nemp.fixes import WIDEST_ZONE, add_section, by_listed_key, differing, sync_index, sync_section
from memlint.systems.nemp.samples import nemp_store
from memlint.systems.nemp.store import CLAUDE_MD, CONFIG, INDEX, LOG, MEMORIES, NempStore, nemp_rule
from memlint.systems.nemp.syntax import SECTION_TITLE, Stamp, index_rows, index_table, log_lines, nemp_section

_SECTION = f"## {SECTION_TITLE}\n\n> Last updated: {{}}\n\n| Key | Value |\n|---|---|\n| **{{}}** | K2 |\n"
_IN_SYNC = {"CLAUDE.md": _SECTION.format("2026-06-01 09:00", "kiln-model")}
_EXPORT = "Run `/nemp:export`, or `memlint fix`."


def _missing(store: NempStore, name: str) -> Fault:
    return Fault(store.anchor, None, f"{quote(store.path_of(name))} does not exist", name)


def _unmendable(store: NempStore, kind: FixKind) -> Fix:
    return withheld(kind, store.anchor, f"`{MEMORIES}` is missing or corrupt")


@nemp_rule("nemp-missing-store", ERROR, hides=DATA)
@advice("Restore the file from a backup or from git, or start afresh with `/nemp:init`.")
@example(bad={".nemp/config.json": "{}\n"}, good=nemp_store())
def missing_store(store: NempStore) -> Iterator[Fault]:
    """`.nemp/` has no `memories.json`, or a folder read with `--layout nemp` has no `.nemp/`.

    Every other file is derived from that one.
    """
    if store.lacks(MEMORIES):
        yield _missing(store, MEMORIES)


@nemp_rule("nemp-missing-section", WARNING, fixes=(HOUSEKEEPING,), step=Step.INDEX)
@advice("Run `/nemp:export`, or `memlint fix --housekeeping`.")
@example(bad={**nemp_store(), "CLAUDE.md": "# Kiln\n"}, good=_IN_SYNC)
def missing_section(store: NempStore) -> Iterator[Fault]:
    """There is no `CLAUDE.md` beside `.nemp/`, or it has no Nemp section.

    That section is how the memories reach the agent. The fix appends it.
    """
    page = store.claude_md
    if store.exists and (nemp_section(page.document) is None if page else store.lacks(CLAUDE_MD)):
        fault = (
            Fault(page.path, None, f"`CLAUDE.md` has no section `{SECTION_TITLE}`")
            if page
            else _missing(store, CLAUDE_MD)
        )
        yield fault._replace(
            subject=CLAUDE_MD, fix=add_section(store) if store.is_readable else _unmendable(store, HOUSEKEEPING)
        )


@nemp_rule("nemp-stale-section", WARNING, fixes=(SAFE,), step=Step.INDEX, blocks=Blocks.NEVER)
@advice(_EXPORT)
@example(bad={**nemp_store(), "CLAUDE.md": _SECTION.format("2026-05-01 09:00", "kiln-model")}, good=_IN_SYNC)
def stale_section(store: NempStore, *, max_lag_hours: int = WIDEST_ZONE // timedelta(hours=1)) -> Iterator[Fault]:
    """The section in `CLAUDE.md` is older than a memory, shows another value than the store, or is dated in the future.

    A stamp without a time zone may lag by `max-lag-hours`. A value may be shortened, or have a remark after it. The fix
    updates the entries that have Nemp's own form and whose memory changed, and stamps the newest `updated` in UTC.
    """
    page = store.claude_md
    section = page and nemp_section(page.document)
    if not (page and section and store.is_readable):
        return
    stamp, wrong = section.stamp, [listed for listed, _ in differing(store, page, section)]
    problems = [problem] if stamp and (problem := _stamp_problem(store, page, stamp, max_lag_hours)) else []
    span = stamp.span if stamp and problems else wrong[0].span if wrong else None
    if wrong:
        problems.append(f"shows another value than the store for {quote_all(listed.key for listed in wrong)}")
    if problems:
        yield Fault(
            page.path, span, f"the section {', and '.join(problems)}", "stamp", sync_section(store, page, section)
        )


def _stamp_problem(store: NempStore, page: Page, stamp: Stamp, max_lag_hours: int) -> str:
    written = quote(page.document[stamp.span])
    if stamp.moment and store.is_in_the_future(stamp.moment):
        return f"is stamped {written}, which is in the future"
    if store.newest_update is None:
        return ""
    if stamp.moment is None:
        return f"is stamped {written}, which is not a time of the form YYYY-MM-DD HH:MM"
    gap = store.newest_update - stamp.moment
    is_in_time = (gap - stamp.resolution).total_seconds() < (0 if stamp.has_zone else max_lag_hours * 3600)
    return "" if is_in_time else f"was written {_duration(gap)} before the newest memory changed"


def _duration(gap: timedelta) -> str:
    if gap.days >= 2:
        return count(gap.days, "day")
    minutes = int(gap.total_seconds()) // 60
    return count(minutes // 60, "hour") if minutes >= 60 else count(max(minutes, 1), "minute")


def _difference(required: Collection[str], allowed: Collection[str], listed: Collection[str]) -> str:
    missing, extra = [key for key in required if key not in listed], [key for key in listed if key not in allowed]
    parts = [f"lacks {quote_all(missing, 20)}"] if missing else []
    if extra:
        parts.append(f"lists {quote_all(extra, 20)}, which the store does not have")
    return " and ".join(parts)


@nemp_rule("nemp-section-drift", WARNING, fixes=(SAFE,), step=Step.INDEX, blocks=Blocks.NEVER)
@advice(_EXPORT)
@example(bad={**nemp_store(), "CLAUDE.md": _SECTION.format("2026-06-01 09:00", "old-kiln")}, good=_IN_SYNC)
def section_drift(store: NempStore) -> Iterator[Fault]:
    """The section in `CLAUDE.md` and the store have different keys.

    Extinct memories may be absent. The fix adds what is missing, and never removes a key that is only in the section.
    """
    page = store.claude_md
    if page and (section := nemp_section(page.document)) and store.is_readable:
        memories = by_listed_key(store)
        alive = [key for key, memory in memories.items() if memory.state != "extinct"]
        if difference := _difference(alive, memories, dict.fromkeys(listed.key for listed in section.entries)):
            yield Fault(
                page.path, section.heading, f"the section {difference}", "keys", sync_section(store, page, section)
            )


@nemp_rule("nemp-index-drift", WARNING, fixes=(SAFE,), step=Step.INDEX, blocks=Blocks.NEVER)
@advice("Run `/nemp:list`, or `memlint fix`.")
@example(bad=nemp_store(), good={".nemp/MEMORY.md": "| Key | Preview |\n|---|---|\n| kiln-model | K2 |\n"})
def index_drift(store: NempStore) -> Iterator[Fault]:
    """`.nemp/MEMORY.md` is missing, or its keys differ from the store's.

    The fix adds what is missing, and never removes a key that is only in the index.
    """
    if store.exists and store.lacks(INDEX):
        yield _missing(store, INDEX)._replace(fix=sync_index(store) if store.is_readable else _unmendable(store, SAFE))
    elif (page := store.page(INDEX)) and store.is_readable:
        keys = by_listed_key(store)
        if difference := _difference(keys, keys, index_rows(page.document)):
            table = index_table(page.document)
            yield Fault(page.path, table and table.header.span, f"the index {difference}", INDEX, sync_index(store))


@nemp_rule("nemp-access-log", WARNING, blocks=Blocks.NEVER)
@advice("Mend or remove a malformed line. The next `/nemp:save` starts a missing log.")
@example(
    bad={**nemp_store(), ".nemp/access.log": "[] WRITE key=kiln-model\n"},
    good={".nemp/access.log": "[2026-06-01T09:00:00Z] WRITE key=kiln-model\n"},
)
def access_log(store: NempStore) -> Iterator[Fault]:
    """`access.log` is missing, or a line lacks a valid timestamp and an action.

    The log is the only record of which agent changed what.
    """
    if store.exists and store.lacks(LOG):
        yield _missing(store, LOG)
    elif page := store.page(LOG):
        for line in log_lines(page.document):
            if line.moment is None or not line.has_action:
                text = page.document[line.span]
                lack = "no action" if line.moment else "no valid timestamp"
                yield Fault(page.path, line.span, f"the line {quote(text, 50)} has {lack}", normalised(text))


@nemp_rule("nemp-missing-config", NOTICE)
@advice("Run `/nemp:auto-sync on` to keep `CLAUDE.md` current.")
@example(bad=nemp_store(), good={".nemp/config.json": '{"autoSync": true}\n'})
def missing_config(store: NempStore) -> Iterator[Fault]:
    """`.nemp/` has no `config.json`.

    Auto-sync is then off, and the section in `CLAUDE.md` falls behind.
    """
    if store.exists and store.lacks(CONFIG):
        yield _missing(store, CONFIG)
