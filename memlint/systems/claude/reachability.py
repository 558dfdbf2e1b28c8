"""Which of a Claude store's topics an agent can find from the index."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from memlint.model.loading.terms import When
from memlint.model.pages import Page
from memlint.parse.frontmatter import body_start, text_value
from memlint.parse.markdown import code_spans, enclosing, prose
from memlint.patterns import regex
from memlint.systems.claude.store import ClaudeStore, topic_key
from memlint.tree import paths

_NAME = regex(r"(?<![\w/.*-])[\w*][\w.*-]*+(?!/)")
_RANGE = regex(r"`([\w-]{0,40}?)(\d{1,3})([\w.*-]{0,60}+)` ?(?:…|\.\.\.?|–|-|to|through) ?`\1(\d{1,3})([\w.*-]*+)`")
MIN_LITERAL_LETTERS = 2


def unreachable_topics(store: ClaudeStore, index: Page) -> list[Page]:
    unreached = {page.path for page in store.markdown} - {index.path}
    waiting = {page.path for page in store.topics}
    reached = [index]
    # Links are cheap to follow and usually reach everything, so looser mentions are read only when they do not.
    for named_by in (_linked, _named_in_any_form):
        for page in reached:  # The list grows on the way.
            if not waiting:
                return []
            found = unreached.intersection(named_by(store, page))
            unreached -= found
            waiting -= found
            reached += (store.pages[path] for path in sorted(found))
    return [page for page in store.topics if page.path in waiting]


def is_named_from_outside(store: ClaudeStore, page: Page) -> bool:
    """Whether a skill, a subagent or an instruction file sends the agent to a file of the store which is no topic."""
    if text_value(page.document, "name") and text_value(page.document, "description"):
        return False
    file = re.compile(rf"(?<![\w.-]){re.escape(page.name)}(?![\w-])")
    folder = re.compile(rf"(?<![\w-]){re.escape(store.name)}(?![\w-])")
    loads = (load for load in store.project.loading.every if load.when is not When.NEVER)
    texts = (load.document.text for load in loads if load.document and load.path not in store.members)
    return any(file.search(text) and folder.search(text) for text in texts)


def _linked(store: ClaudeStore, page: Page) -> Iterator[str]:
    return (reference.path for reference in store.references.linked_files(page))


def _named_in_any_form(store: ClaudeStore, page: Page) -> Iterator[str]:
    for reference in store.references.files(page):
        yield reference.path
        if reference.path in store.tree.folders and len(reference.path) > len(store.root):
            yield from (path for path in store.pages if paths.is_within(path, reference.path))
    start = body_start(page.document) if page is store.index else 0  # The index's frontmatter may name topics too.
    text = page.document.text[:start] + prose(page.document)[start:]
    patterns = {topic_key(pattern) for pattern in _ranges(text)}
    for found in _NAME.finditer(text):
        is_code = enclosing(code_spans(page.document), found.start()) is not None
        name = found[0].rstrip(".") if is_code else found[0].removeprefix("**").rstrip(".").removesuffix("**")
        if "*" in (name if is_code else name.lstrip("*")):
            patterns.add(topic_key(name))
        # A plain word that happens to be a topic's stem names nothing.
        elif (is_code or not name.isalpha()) and (path := store.find_topic(name.strip("_"))):
            yield path
    for pattern in patterns:
        if len(pattern.replace("*", "")) >= MIN_LITERAL_LETTERS:
            yield from (path for key, path in store.by_stem.items() if fnmatchcase(key, pattern))
    if ".md" in text:
        yield from (other.path for other in store.topics if " " in other.name and other.name in text)


def _ranges(text: str) -> Iterator[str]:
    """`m2-*`…`m9-*` stands for each number between."""
    for found in _RANGE.finditer(text):
        prefix, first, suffix, last, last_suffix = found.groups()
        for number in range(int(first), int(last) + 1):
            yield f"{prefix}{number:0{len(first)}}{suffix if suffix == last_suffix else '-*'}"
