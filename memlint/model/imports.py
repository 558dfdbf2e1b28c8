"""Which file imports which, with `@name`."""

from collections.abc import Iterator

from memlint.parse.claims.mentions import has_extension, import_candidates, is_placeholder
from memlint.parse.document import Document, is_markdown
from memlint.parse.library import Documents
from memlint.parse.markdown import Link
from memlint.tree import paths
from memlint.tree.base import Place, Tree


class Imports:
    def __init__(self, tree: Tree, documents: Documents, roots: list[str]) -> None:
        self.roots = roots
        self.by_file: dict[str, list[tuple[Link, Place]]] = {}
        waiting = list(roots)
        while waiting:
            path = waiting.pop()
            if path not in self.by_file:
                self.by_file[path] = list(_read(tree, path, documents.get(path)))
                found = (place.path for _, place in self.by_file[path] if place.is_found and place.path in tree.files)
                waiting += filter(is_markdown, found)

    def of(self, path: str) -> list[tuple[Link, Place]]:
        return self.by_file.get(path, [])

    def reached_from(self, path: str) -> list[str]:
        """The files that one imports, directly or through others."""
        reached = [path]
        seen = {path}
        for current in reached:
            for _, place in self.of(current):
                if place.is_found and place.path not in seen:
                    seen.add(place.path)
                    reached.append(place.path)
        return reached[1:]


def _read(tree: Tree, path: str, document: Document | None) -> Iterator[tuple[Link, Place]]:
    for link in import_candidates(document) if document else ():
        name = link.target.partition("#")[0]
        if name and not name.startswith(("/", "~")):
            place = tree.locate(paths.join(paths.parent(path), name))
            is_file = place.is_found and place.path in tree.files
            if is_file or ((name.startswith(("./", "../")) or has_extension(name)) and not is_placeholder(name)):
                yield link, place
