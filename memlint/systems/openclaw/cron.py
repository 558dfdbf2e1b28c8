"""OpenClaw's cron jobs."""

from collections.abc import Iterable, Iterator

from memlint.model.pages import Page
from memlint.model.rule import DATA, NOTICE, WARNING, Blocks, Fault, Scope, advice, example, rule
from memlint.parse.data.json_data import relaxed_json
from memlint.parse.data.nodes import as_mapping
from memlint.parse.plain_paths import has_extension, is_placeholder
from memlint.parse.quoting import quote
from memlint.parse.schemas import Violation, violations
from memlint.patterns import regex
from memlint.rules.integrity.structured import json_problem, schema_violations
from memlint.rules.samples import WORKSPACE
from memlint.systems.openclaw.jobs import Job, paths_to_read
from memlint.systems.openclaw.store import OpenClawStore
from memlint.tree import paths

_JOBS = (
    '{{"jobs": [\n  {{"name": "digest", "payload": {{"message": "Read '
    '{}"}}, "state": {{"lastRunStatus": "{}"}}}}\n]}}\n'
)
_WORKING = {**WORKSPACE, "projects/plan.md": "# Plan\n", "cron/jobs.json": _JOBS.format("projects/plan.md", "ok")}
_USUAL_FOLDERS = ("memory", "projects", "scripts", "skills", "tools")
_CHANGES_FOLDER = regex(r"\bcd [\"']?(?![^\s]*/workspace/?(?:[\s\"']|$))")


@rule("openclaw-cron-path", WARNING, reads=DATA, scope=Scope.STORE, drawn_as="dead")
@advice("Correct the path in the job's prompt, or disable the job.")
@example(
    bad={**_WORKING, "cron/jobs.json": _JOBS.format("projects/budget.md", "ok")},
    good={"cron/jobs.json": _WORKING["cron/jobs.json"]},
)
def cron_path(store: OpenClawStore) -> Iterator[Fault]:
    """An enabled job's prompt names a workspace file that is missing.

    The job runs unattended and improvises without it. An absolute or `~/` path through `.openclaw/workspace/` counts.
    Date patterns, files that the job is told to write, and files that it reads only if they exist do not. It is a
    notice if the workspace never had the path's folder, which may then be somewhere else.
    """
    for job in store.cron.jobs:
        for written in paths_to_read(job.prompt) if job.is_enabled else ():
            if (
                has_extension(written)
                and not (is_placeholder(written) or store.references.is_transient(written))
                and _is_missing(store, job, written)
            ):
                message = f"job {quote(job.name)} names {quote(written)}, which does not exist"
                severity = None if _is_surely_ours(store, written) else NOTICE
                yield Fault(job.path, job.span, message, f"{job.id} {written}", severity=severity, label=written)


def _is_surely_ours(store: OpenClawStore, written: str) -> bool:
    first, slash, _ = paths.join("", written).partition("/")
    if not slash or written.startswith(("/", "~")) or first in _USUAL_FOLDERS or not store.lacks(first):
        return True
    return store.codebase.history.spelling(paths.join(store.root, first)) is not None


def _is_missing(store: OpenClawStore, job: Job, written: str) -> bool:
    tree = store.tree
    if written.startswith(("/", "~")):
        mapped = store.references.map_absolute(written)
        return mapped is not None and tree.locate(mapped).is_missing
    name = paths.join("", written)
    if paths.leaves_root(name) or not store.cron.runs_here(job) or _CHANGES_FOLDER.search(job.prompt):
        return False
    first, slash, _ = name.partition("/")
    is_ours = "." not in first or not store.lacks(first) if slash else name.endswith(".md")  # Not `example.com/a.md`
    deeper = (
        path for path in paths.with_tail(tree.by_basename, name) if path == name or paths.is_within(path, store.root)
    )
    return is_ours and store.lacks(name) and not any(deeper)


@rule("openclaw-cron-error", WARNING, blocks=Blocks.NEVER, reads=DATA, scope=Scope.STORE)
@advice("Find the cause with `openclaw cron runs`, or disable the job.")
@example(
    bad={**_WORKING, "cron/jobs.json": _JOBS.format("projects/plan.md", "error")},
    good={"cron/jobs.json": _WORKING["cron/jobs.json"]},
)
def cron_error(store: OpenClawStore) -> Iterator[Fault]:
    """The last run of an enabled job failed.

    So it is for a job that OpenClaw itself disabled because it kept failing. The state comes from the job itself, or
    from `jobs-state.json` beside it.
    """
    for job in store.cron.jobs:
        if not job.is_enabled and (disabled := as_mapping(job.state.get("autoDisabled"))):
            message = f"OpenClaw disabled the job {quote(job.name)} for {quote(disabled.get('reason', 'failing'))}"
            yield Fault(
                job.path, job.span, message, job.id, help="Find the cause, and enable the job again or remove it."
            )
        elif job.has_failed:
            streak, error = job.state.get("consecutiveErrors"), job.state.get("lastError")
            runs = f"its last {streak} runs" if isinstance(streak, int) and streak > 1 else "its last run"
            yield Fault(
                job.path, job.span, f"job {quote(job.name)} failed {runs}{f': {quote(error)}' if error else ''}", job.id
            )


@json_problem.register
def _relaxed_for_jobs(store: OpenClawStore, page: Page) -> tuple[str, int] | None:
    """An OpenClaw cron file may have comments, trailing commas, bare keys and single quotes, which OpenClaw accepts."""
    if page.path not in store.cron.files:
        return json_problem.dispatch(object)(store, page)
    error = relaxed_json(page.document).error
    return (error.problem, error.offset) if error else None


@schema_violations.register
def _job_schema(store: OpenClawStore, page: Page) -> Iterable[Violation]:
    """OpenClaw has one for its cron jobs."""
    root = store.cron.data(0) if store.cron.files[:1] == [page.path] else None
    found = violations("openclaw-cron", root) if root else []
    return found if store.cron.has_positions else [violation._replace(start=0, end=0) for violation in found]
