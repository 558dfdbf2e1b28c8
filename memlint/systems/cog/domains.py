"""The domains that `domains.yml` declares."""

from collections.abc import Iterator

from memlint.model.rule import NOTICE, Fault, advice, example, rule
from memlint.parse.data.nodes import string_or_empty
from memlint.parse.data.yaml_data import yaml_file
from memlint.parse.document import Span
from memlint.parse.quoting import quote
from memlint.systems.cog.samples import cog_files
from memlint.systems.cog.store import DOMAINS, CogStore
from memlint.tree import paths
from memlint.tree.base import Presence

_DECLARED = "domains:\n  - id: home\n    path: {}\n"


@rule("cog-missing-domain", NOTICE)
@advice("Correct the path, create the folder, or remove the domain.")
@example(
    bad={**cog_files(garden="# Garden\n"), "memory/domains.yml": _DECLARED.format("house")},
    good={"memory/domains.yml": _DECLARED.format("home")},
)
def missing_domain(store: CogStore) -> Iterator[Fault]:
    """A domain's `path` names no folder.

    Cog routes the domain's topics to files that are not there, and the domain gets no index. It is a notice because git
    keeps no empty folder, so a new domain looks the same.
    """
    page = store.page(DOMAINS)
    root = yaml_file(page.document).root if page else None
    listed = root and root.get("domains")
    for node in filter(None, (entry.get("path") for entry in (listed.children if listed else ()))):
        written = string_or_empty(node.value)
        if not page or not written or written.startswith(("/", "~")) or ".." in written.split("/"):
            continue  # The schema refuses such a path.
        place = store.tree.locate(paths.join(store.root, written))
        if place.is_missing or place.path in store.tree.files:
            is_case = place.presence is Presence.OTHER_CASE
            hint = f"; it is spelled {quote(paths.below(place.path, store.root))}" if is_case else ""
            message = f"the domain's path {quote(written)} names no folder{hint}"
            yield Fault(page.path, Span(node.start, node.end), message, written)
