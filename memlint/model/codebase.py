"""The tree that notes describe."""

from memlint.errors import UnreadableError
from memlint.parse.data.manifests import Manifest, read_manifest, runner_of
from memlint.tree import paths
from memlint.tree.base import Tree
from memlint.tree.history import History


class Codebase:
    def __init__(self, tree: Tree, history: History) -> None:
        self.tree = tree
        self.history = history
        self._manifests: dict[str, dict[str, Manifest | None]] = {}

    def manifests(self, runner: str) -> dict[str, Manifest | None]:
        """A task runner's manifests by path, with None for one that cannot be read."""
        if runner not in self._manifests:
            found = (path for path in self.tree.files if runner_of(paths.basename(path)) == runner)
            self._manifests[runner] = {path: self._manifest(runner, path) for path in found}
        return self._manifests[runner]

    def _manifest(self, runner: str, path: str) -> Manifest | None:
        place = self.tree.look_up(path)
        try:
            text = self.tree.read(place.path).decode("utf-8-sig", "replace") if place.path in self.tree.files else None
        except UnreadableError:
            return None
        return None if text is None else read_manifest(runner, text.replace("\r\n", "\n"))
