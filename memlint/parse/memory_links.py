"""References of the form `mem:name`, by which one memory names another."""

from collections.abc import Iterator

from memlint.parse.document import Document, records
from memlint.parse.markdown import Link, prose
from memlint.patterns import regex

MEMORY_LINK = "memory"

_REFERENCE = regex(r"(?<![A-Za-z0-9_:/.-])mem:(\w[\w./-]*+)(?![<{$:]|\*(?!\*))")


@records(Link, is_rare=True)
def memory_links(document: Document) -> Iterator[Link]:
    """Those in prose and code spans. `jdbc:h2:mem:test` and `mem:<name>` are none."""
    for found in _REFERENCE.finditer(prose(document)) if "mem:" in document.text else ():
        name = found[1].rstrip(".")
        if not name.endswith(("/", "_", "-")) and not name[0].isdigit():
            yield Link(
                found.start(), found.start(1) + len(name), MEMORY_LINK, name, found.start(1), found.start(1) + len(name)
            )
