"""What commits took out of code and manifests, as the rows of an index of history."""

import os
from collections.abc import Iterable, Iterator

from memlint.model.word_search import name_key
from memlint.parse.code.declarations import BORROWED, can_declare, names_dropped_by
from memlint.parse.manifests import Format, format_of, read_manifest
from memlint.parse.manifests.ranges import ranges_in
from memlint.parse.manifests.record import Manifest
from memlint.tree import paths
from memlint.tree.diffs import diffs_of
from memlint.tree.git import PATCH_OPTIONS
from memlint.tree.log import Log
from memlint.tree.steps import Rows
from memlint.tree.timeline import Timeline

Losses = Iterable[tuple[str, Rows]]
"""Each step that could be read, with the `name_key` of all that it took away."""


def dropped_names(log: Log, timeline: Timeline, steps: list[str]) -> Losses:
    """The declarations that were removed or given another value, each with its file."""
    # Git is slow with any glob but one for the end of a name.
    names = filter(can_declare, set(map(paths.basename, timeline.paths)))
    endings = {name if name.startswith(".") else os.path.splitext(name)[1] or name for name in names}
    if not endings:
        return ((step, ()) for step in steps)
    globs = (*(f"*{ending}" for ending in sorted(endings)), *(f":(exclude){glob}" for glob in BORROWED))
    diffs = diffs_of(log.git, steps, (*PATCH_OPTIONS, "--diff-filter=DM", "--", *globs))
    return ((step, [(name_key(name), path) for path, name in names_dropped_by(diff)]) for step, diff in diffs)


def dropped_entries(log: Log, timeline: Timeline, steps: list[str]) -> Losses:
    """What manifests lost."""
    lost: dict[str, set[tuple[str, str]]] = {step: set() for step in steps}
    unreadable = set()
    for path, format in _manifests_ever(timeline):
        changes = (change for change in timeline.changes(path) if change.commit.step in lost)
        edits = [change for change in changes if timeline.version_before(path, change.commit)]
        for commit, before, after in log.edits(timeline, path, edits):
            if before is None or after is None:
                unreadable.add(commit.step)
            else:
                lost[commit.step].update(_lost(read_manifest(format, before), read_manifest(format, after)))
    return ((step, [(name_key(key), value) for key, value in lost[step]]) for step in steps if step not in unreadable)


def _manifests_ever(timeline: Timeline) -> Iterator[tuple[str, Format]]:
    formats = ((path, format_of(path)) for path in timeline.paths)
    return ((path, format) for path, format in formats if format)


def _lost(old: Manifest | None, new: Manifest | None) -> Iterator[tuple[str, str]]:
    """A manifest that does not parse has nothing.

    `command *` stands for a pattern or an include. A version's row has the digits at which the old range started.
    """
    old, new = old or Manifest(), new or Manifest()
    yield from ((f"command {name}", "") for name in old.commands.keys() - new.commands.keys())
    if not {*old.patterns, *old.includes} <= {*new.patterns, *new.includes}:
        yield "command *", ""
    removed = dict.fromkeys(old.dependencies.keys() - new.dependencies.keys(), "")
    gone = Manifest(name=old.name if old.name != new.name else "", dependencies=removed)
    yield from ((f"package {name}", "") for name in gone.versions)
    name, version = (old.name, old.version) if (old.name, old.version) != (new.name, new.version) else ("", "")
    packages, tools = old.dependencies.items() - new.dependencies.items(), old.tools.items() - new.tools.items()
    left = Manifest(name, version, dependencies=dict(packages), tools=dict(tools))
    for name, specs in left.versions.items():
        yield from ((f"version {name}", ".".join(map(str, one.lowest))) for spec in specs for one in ranges_in(spec))
