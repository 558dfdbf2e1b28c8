"""What the report says of the instruction files as a whole."""

from collections.abc import Iterator

from memlint.model.loading.terms import Load, When
from memlint.parse.quoting import count, quote
from memlint.report.remarks import Remark, remarks, some_of
from memlint.systems.instructions.store import InstructionsStore
from memlint.tree import paths


@remarks.register
def _nested_files_that_are_passed_over(store: InstructionsStore) -> Iterator[Remark]:
    """A client that only falls back on `AGENTS.md` reads none of them once the root has a file of its own."""
    unread = [load for load in store.project.loading.every if load.path in store.members and _is_unread(store, load)]
    if unread:
        first = unread[0]
        name, own_name = paths.basename(first.name), first.kind.hidden_by[0]
        files = count(len(unread), f"nested {quote(name)} file")
        examples = some_of(store, (load.name for load in unread))
        yield Remark(
            f"{first.client.title} never loads {files}, since {first.why}: {examples}",
            f"Beside each, put a {quote(own_name)} with the line {quote('@' + name)}.",
            [store.project.shown(load.name) for load in unread],
        )


def _is_unread(store: InstructionsStore, load: Load) -> bool:
    """A folder with a file of the client's own was seen to, and so was a file that the client is told of."""
    if not (load.kind.is_fallback and load.when is When.NEVER and load.home) or load.flaw:
        return False
    listing = store.project.listing
    is_hidden_from_the_root = any(listing.has("", name) for name in load.kind.hidden_by)
    if not is_hidden_from_the_root or any(listing.has(load.home, name) for name in load.kind.hidden_by):
        return False
    read = (one for one in store.project.loading.every if one.client is load.client and one.when is not When.NEVER)
    return not any(
        one.path == load.path or (one.document and paths.below(load.name, one.home or "") in one.document.text)
        for one in read
        if one.path == load.path or (not one.kind.is_tool and paths.is_within(load.home, one.home or ""))
    )
