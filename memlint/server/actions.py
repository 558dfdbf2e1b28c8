"""What the server offers to do: fixes, suppressions, following a reference, and following a rename."""

from collections.abc import Iterable, Iterator, Sequence

from memlint.claims.kind import Claim, Kind
from memlint.claims.kinds import KINDS
from memlint.claims.verdicts import kind_for
from memlint.model.findings import Finding
from memlint.model.pages import Page
from memlint.model.references import split_target
from memlint.model.store import Project, Store
from memlint.parse.anchors import loose_title
from memlint.parse.document import MASK, Span
from memlint.parse.frontmatter import body_start
from memlint.parse.markdown import headings, prose
from memlint.repair.edits import Edit, safe_edits
from memlint.repair.moves import following
from memlint.tree import paths

Edits = dict[str, list[Edit]]


def all_fixes(findings: Iterable[Finding], path: str) -> Edits:
    """The safe fixes that stay inside one file and out of each other's way."""
    chosen: list[Edit] = []
    for edits in filter(None, map(safe_edits, findings)):
        own = edits.get(path, [])
        if edits.keys() == {path} and not any(a == b or a.overlaps(b) for a, _ in own for b, _ in chosen):
            chosen += own
    return {path: chosen} if chosen else {}


def suppression(finding: Finding) -> tuple[str, Edits] | None:
    """A comment on the finding's line, or for the whole file where a comment on that line would not count."""
    document, span, id = finding.document, finding.fault.span, finding.rule.id
    if document is None or not document.is_markdown:
        return None
    line = document.line_at(span.start if span else 0)
    text = document[line].rstrip()
    if span is None or prose(document)[span.start : span.start + 1] == MASK:
        scope, at, addition = "in this file", body_start(document), f"<!-- memlint: ignore-file[{id}] -->\n"
    elif text.lstrip().startswith("#"):  # After a heading it would change the anchor.
        scope, at, addition = "on this line", line.start, f"<!-- memlint: ignore[{id}] -->\n"
    else:
        end = len(text.removesuffix("|").rstrip() if text.startswith("|") else text)
        scope, at, addition = "on this line", line.start + end, f" <!-- memlint: ignore[{id}] -->"
    return f"Ignore {id} {scope}", {finding.fault.path: [(Span(at, at), addition)]}


def definition(store: Store, page: Page, offset: int) -> tuple[str, Span | None] | None:
    """The file that the reference at an offset leads to, and the heading that it names."""
    for link, place in store.references.links(page):
        if link.span.holds(offset) and place.is_found:
            fragment = loose_title(split_target(link)[1].replace("-", " "))
            target = store.project.document(place.path) if fragment else None
            named = (
                h.span
                for h in (headings(target) if target else ())
                if loose_title(h.text.replace("-", " ")) == fragment
            )
            return place.path, next(named, None)
    files = (path for kind, claim in _claims_at(store, page, offset) for path in kind.read(claim, kind.tree).files)
    return next(((path, None) for path in files if store.codebase.tree.look_up(path).is_found), None)


def grounds(store: Store, page: Page, offset: int) -> list[str]:
    """The files by which the claims at an offset hold."""
    readings = (kind.read(claim, kind.tree) for kind, claim in _claims_at(store, page, offset))
    return list(dict.fromkeys(path for reading in readings if reading.holds for path in reading.files))


def _claims_at(store: Store, page: Page, offset: int) -> Iterator[tuple[Kind, Claim]]:
    kinds = (kind_for(store, kind_type) for kind_type in KINDS)
    return (
        (kind, claim) for kind in kinds if kind.has_sentences for claim in kind.find(page) if claim.span.holds(offset)
    )


def after_renames(project: Project, renames: Sequence[tuple[str, str]]) -> Edits:
    edits: Edits = {}
    for _, rewrite in following(project, dict(_each_file(project, renames)), lambda path: True):
        edits.setdefault(rewrite.path, []).append((rewrite.span, rewrite.text))
    return edits


def _each_file(project: Project, renames: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    for old, new in renames:
        inside = (path for path in (*project.tree.files, *project.tree.folders) if old and paths.is_within(path, old))
        yield from ((path, new + path[len(old) :]) for path in inside)
