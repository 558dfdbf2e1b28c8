"""The globs that scope a rule, in each client's dialect."""

from collections.abc import Callable, Iterator

from memlint.model.loading.terms import Load
from memlint.parse.document import Document, Span
from memlint.parse.frontmatter import fields, values
from memlint.parse.globs import expand_braces, matches, split_patterns
from memlint.tree import paths
from memlint.tree.ignore import Patterns


def globs_in(document: Document, key: str) -> Iterator[tuple[str, Span]]:
    """Those of a list, or of a string with commas between them."""
    found = fields(document) if key in values(document) else None
    listed = found and found.root.get(key)
    for node in (listed.children or [listed]) if listed else ():
        for pattern in split_patterns(node.value) if isinstance(node.value, str) else ():
            yield pattern.strip("[]\"' ") if pattern.strip("[").startswith(("'", '"')) else pattern, node.span


def matcher(load: Load, pattern: str) -> Callable[[str], bool]:
    """Tells whether a file is covered. Where the dialect is known only from docs, a match in either one counts."""
    choices, home = expand_braces(pattern), load.home or ""
    as_gitignore = Patterns(choice.removesuffix("/**").lower() for choice in choices if not choice.startswith("./"))
    as_globs = [] if load.client.has_gitignore_globs else [paths.join("", choice.strip("/")) for choice in choices]

    def covers(path: str) -> bool:
        name = paths.below(path, home) if paths.is_within(path, home) else ""
        return bool(name) and (as_gitignore.match(name.lower()) or any(matches(glob, name) for glob in as_globs))

    return covers


def applies_to(load: Load, path: str) -> bool:
    """Whether opening a file brings this one along."""
    if load.globs:
        return any(matcher(load, pattern)(path) for pattern, _ in load.globs)
    return paths.is_within(path, load.home or "")
