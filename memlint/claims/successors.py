"""What took the place of a file or of a declaration. A proven successor is followed, and a likely one only named."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from memlint.model.store import Store
from memlint.parse.code.declarations import Declaration, declarations, words_in
from memlint.parse.plain_paths import has_extension
from memlint.parse.quoting import quote
from memlint.tree import paths
from memlint.tree.base import Tree

MIN_WORDS_OF_A_BODY = 5
"""With fewer distinct words, such as `def _(self): return None`, two bodies may be equal by chance."""
MIN_RENAMED_LINES = 2
MAX_COMPARED_LINES = 50


def likely_home(store: Store, tree: Tree, gone: str) -> str:
    """A hint at the folder that a file became, at its one namesake, or at its namesake in another store."""
    folder = paths.join(paths.parent(gone), paths.stem(gone))
    if folder != gone and tree.look_up(folder).is_found and folder in tree.folders:
        return f"there is a folder {quote(folder + '/')}"
    namesakes = [path for path in tree.ending_in(paths.basename(gone)) if path in tree.files]
    if len(namesakes) > 1:
        namesakes = [path for path in namesakes if path in store.project.store_of]
    return f"there is a {quote(namesakes[0])}" if len(namesakes) == 1 else ""


def is_a_successor(tree: Tree, gone: str, new: str) -> bool:
    """Whether a renamed file does the old one's job. The largest piece of a split does not, nor `a.env.example`."""
    folder = paths.join(paths.parent(gone), paths.stem(gone))
    was_split = folder != gone and paths.parent(new) == folder and len(tree.entries(folder)) > 1
    return not (was_split or (has_extension(gone) and new.startswith(f"{gone}.")))


def renamed_in_place(name: str, path: str, old: bytes, new: bytes) -> str:
    """The one new name in a file whose declaration is the old one's, word for word but for that name."""
    body = next((body for body, names in _bodies(path, old).items() if names == [name]), ())
    heirs = _bodies(path, new).get(body, [])
    is_telling = len({word for word in body if word[:1].isalnum()}) >= MIN_WORDS_OF_A_BODY
    return heirs[0] if is_telling and len(heirs) == 1 and not re.search(rb"\b%b\b" % heirs[0].encode(), old) else ""


@lru_cache(maxsize=16)
def _bodies(path: str, content: bytes) -> dict[tuple[str, ...], list[str]]:
    """The names that are declared with each body. One that several share is boilerplate, and tells none apart."""
    lines, found = content.decode("utf-8-sig", "replace").splitlines(), defaultdict(list)
    for declared in declarations(path, content):
        found[tuple(_body(lines, declared))].append(declared.name)
    return dict(found)


def _body(lines: list[str], declared: Declaration) -> list[str]:
    """The tokens of a declaration and of all that is indented below it, with a blank for its own name."""
    first = lines[declared.line]
    depth, body = len(first) - len(first.lstrip()), [first]
    for line in (lines[number] for number in range(declared.line + 1, len(lines))):
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        if text and indent <= depth and not (indent == depth and (text[0] in ")]}{" or text == "end")):
            break
        body.append(line)
    return ["" if token == declared.name else token for token in re.findall(r"\w+|[^\w\s]", "\n".join(body))]


def renamed_in_its_uses(name: str, edits: Iterable[tuple[bytes, bytes]]) -> str:
    """The one new word that took a name's place in most of its lines, and in two or more, with nothing else changed."""
    word, votes, total = name.encode(), Counter[bytes](), 0
    older: set[bytes] = set()
    for old, new in edits:
        older |= words_in(old)
        added = b"\n".join(line.strip() for line in set(new.splitlines()) - set(old.splitlines()))
        for line in [line.strip() for line in old.splitlines() if word in line][:MAX_COMPARED_LINES]:
            first, *rest = map(re.escape, re.split(rb"\b%b\b" % word, line))
            if rest and line.strip(b",;") != word:
                total += 1
                votes.update(set(re.findall(b"(?m)^" + first + rb"(\w+)" + rb"(?:\1)".join(rest) + b"$", added)))
    needed = max(MIN_RENAMED_LINES, total // 2 + 1)
    heirs = [new for new, lines in votes.items() if new not in older and lines >= needed]
    return heirs[0].decode() if len(heirs) == 1 else ""
