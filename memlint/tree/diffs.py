"""The diffs of many commits, from few git processes that run side by side."""

import os
from collections import deque
from collections.abc import Iterator, Sequence

from memlint.tree.git import Git, GitError

STEPS_PER_PROCESS = 400
"""More would hold more output in memory. With fewer, git unpacks the same objects again and again."""
MAX_PROCESSES = 4


def diffs_of(git: Git, steps: Sequence[str], options: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each step that git can read, with its diff. A step is two tree IDs, and `options` are those of `diff-tree`."""
    size = STEPS_PER_PROCESS if "-p" in options else STEPS_PER_PROCESS * 3  # A list of paths is shorter than a patch.
    batches = [steps[first : first + size] for first in range(0, len(steps), size)]
    if len(batches) < 2:
        yield from _read(git, steps, options)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    processes = min(os.cpu_count() or 1, MAX_PROCESSES)
    with ThreadPoolExecutor(processes) as pool:
        running: deque[Future[list[tuple[str, str]]]] = deque()
        for batch in batches:
            running.append(pool.submit(_read, git, batch, options))
            if len(running) > processes:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()


def _read(git: Git, steps: Sequence[str], options: Sequence[str]) -> list[tuple[str, str]]:
    """Git stops at an object that it lacks. Only that step is lost, but in a partial clone most others would be too."""
    found: list[tuple[str, str]] = []
    while steps:
        try:
            output = git.feed("\n".join(steps) + "\n", "diff-tree", "--stdin", "-r", "--no-renames", *options)
        except GitError as error:
            begun = _split(error.output, steps)
            found += begun[:-1]
            steps = () if git.is_partial or not begun else steps[steps.index(begun[-1][0]) + 1 :]
        else:
            return found + _split(output, steps)
    return found


def _split(output: str, steps: Sequence[str]) -> list[tuple[str, str]]:
    """Git repeats each step on a line before its diff. A line of a patch has a sign before it, and so is no step."""
    starts, done = [], 0
    for step in steps:
        start = output.find(f"{step}\n", done)
        while start > 0 and output[start - 1] not in "\n\0":
            start = output.find(f"{step}\n", start + 1)
        if start >= 0:
            starts.append((step, start))
            done = start + len(step) + 1
    ends = [*(start for _, start in starts[1:]), len(output)]
    return [(step, output[start + len(step) + 1 : end]) for (step, start), end in zip(starts, ends, strict=False)]
