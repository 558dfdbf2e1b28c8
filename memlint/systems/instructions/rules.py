"""Instructions that never load: past Codex's budget, or behind a pattern that matches nothing."""

from collections.abc import Iterator, Mapping

from memlint.model.rule import FRONTMATTER, LISTING, WARNING, Fault, advice, example, rule
from memlint.parse.frontmatter import fields, values
from memlint.parse.globs import expand_braces, literal_prefix, matches, split_patterns
from memlint.parse.quoting import quote
from memlint.rules.budget.size import cuts, lines_lost
from memlint.systems.instructions.store import InstructionsStore
from memlint.tree import paths
from memlint.tree.base import Presence, Tree

_RULE = '---\npaths:\n  - "{}"\n---\nPrefer small functions.\n'


@rule("dead-glob", WARNING, reads=FRONTMATTER | LISTING)
@advice("Correct the pattern, or remove it. `*.ts` matches only at the top; `**/*.ts` matches at any depth.")
@example(
    bad={".claude/rules/style.md": _RULE.format("lib/**/*.py"), "src/kiln.py": "CONE = 6\n"},
    good={".claude/rules/style.md": _RULE.format("src/**/*.py")},
)
def dead_glob(store: InstructionsStore) -> Iterator[Fault]:
    """A `paths:` pattern in `.claude/rules/` matches no file.

    The rule is loaded only for files that match, so it has stopped applying. Patterns for paths that git ignores are
    not judged, nor are the rules in a user's own `~/.claude/`, which apply to other folders.
    """
    tree = store.codebase.tree
    for path, home in store.claude_rules.items():
        if home is None:
            continue
        page = store.pages[path]
        found = fields(page.document) if "paths" in values(page.document) else None
        listed = found and found.root.get("paths")
        for node in (listed.children or [listed]) if listed else ():
            for pattern in split_patterns(node.value) if isinstance(node.value, str) else ():
                if not any(_may_match(tree, home, choice) for choice in expand_braces(pattern)):
                    yield Fault(page.path, node.span, f"pattern {quote(pattern)} matches no file", pattern)


def _may_match(tree: Tree, home: str, pattern: str) -> bool:
    pattern = paths.join("", pattern.strip("/"))
    if pattern.startswith(("!", "~")) or "(" in pattern.replace("/(", ""):  # Negations and extended globs
        return True
    prefix = paths.join(home, literal_prefix(pattern))
    sample = paths.join(home, pattern.replace("**/", "").replace("*", "x"))
    if tree.locate(prefix).presence is Presence.UNKNOWN or tree.locate(sample).presence is Presence.UNKNOWN:
        return True
    if any(paths.is_within(prefix, folder) for folder in (*tree.closed_folders, *tree.symlinks)):
        return True
    folder = paths.parent(prefix) if prefix != home else home  # The last segment may be escaped.
    return any(matches(pattern, paths.below(path, home)) for path in tree.files if paths.is_within(path, folder))


@cuts.register
def _codex_chains(store: InstructionsStore, limits: Mapping[str, int]) -> Iterator[Fault]:
    """Codex stops reading a chain of `AGENTS.md` files after `max-chain-bytes`; that is a warning, since other agents
    read on.
    """
    limit = limits["max_chain_bytes"]
    files = {folder: page for folder, page in store.codex_files().items() if page.document.text.strip()}
    for folder, page in files.items():
        above = sum(len(files[outer].document.content) for outer in paths.ancestors(folder) if outer in files)
        document, room = page.document, limit - above
        if room >= 0 and document.content[room:].strip():
            number = len((document.content[:room] + b".").splitlines())
            line = document.line_at(document.line_starts[min(number, len(document.line_starts)) - 1])
            scope = f"this file and the {above:,} bytes of those above it" if above else "this file"
            message = f"Codex loads only {limit:,} bytes of {scope}, so {lines_lost(document.line_count - number + 1)}"
            yield Fault(page.path, line, message, severity=WARNING, amount=len(document.content) - room)
