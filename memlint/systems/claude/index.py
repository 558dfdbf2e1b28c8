"""A Claude store's index, and the topics that it does not lead to."""

from collections.abc import Iterator

from memlint.model.changes import SAFE, Append, Fix, Spot, withheld
from memlint.model.pages import Page
from memlint.model.rule import INDEXED, NOTICE, WARNING, Fault, Related, Step, advice, example, rule
from memlint.model.spelling import spell_target
from memlint.model.writing import escaped_line
from memlint.parse.frontmatter import text_value
from memlint.parse.markdown import headings
from memlint.parse.outline import title, trail
from memlint.parse.quoting import count, quote
from memlint.rules.references.orphans import orphans
from memlint.rules.samples import AGENT, TOPIC
from memlint.systems.claude.budget import IndexRoom
from memlint.systems.claude.reachability import is_named_from_outside, unreachable_topics
from memlint.systems.claude.store import INDEX, SHARED_FOLDER, ClaudeStore
from memlint.tree import paths
from memlint.tree.base import Presence

_OTHER_TOPICS = "Other topics"
_POINTER = "- [clay](clay.md) — Which clay suits which pot\n"


@orphans.register
def _unreachable(store: ClaudeStore) -> Iterator[Fault]:
    """In `claude`, only `MEMORY.md` is loaded, so a topic must be reachable from it, directly or through other topics.
    A link, a wiki-link, a file name, a stem, a glob or a range of stems will do, and an empty file needs none. The fix
    adds a pointer made from the topic's frontmatter, unless the index would then be truncated. A file without a
    topic's frontmatter needs none either, if a skill, a subagent or an instruction file names it.
    """
    if store.index is None:
        return
    room = IndexRoom(store, store.index.document)
    unreachable = [
        topic
        for topic in unreachable_topics(store, store.index)
        if topic.document.text.strip() and not is_named_from_outside(store, topic)
    ]
    spot = _spot_for_pointers(store.index, room) if unreachable else Spot("")
    for topic in unreachable:
        message = f"{quote(topic.name)} cannot be reached from `{INDEX}`"
        line = _pointer(store, topic)
        reason = f"add a pointer to {quote(topic.name)}"
        fix = Fix(SAFE, reason, (Append(spot, line),), spot.path, quotes=(topic.path,))
        if not room.take(line):
            fix = withheld(SAFE, topic.path, f"`{INDEX}` has no room for another line")
        related = (Related(store.index.path, None, "the index"),)
        yield Fault(topic.path, None, message, fix=fix, related=related)


@rule("missing-index", WARNING, fixes=(SAFE,), step=Step.INDEX, hides=INDEXED)
@advice("Add a `MEMORY.md` with a pointer to each topic.")
@example(bad={f"{AGENT}/clay.md": TOPIC}, good={f"{AGENT}/MEMORY.md": _POINTER})
def missing_index(store: ClaudeStore) -> Iterator[Fault]:
    """A store has topic files and no `MEMORY.md`.

    Claude Code loads only the index, so none of the topics is ever seen. Files that lie directly in `agent-memory/`,
    and the shared `engineering-leaders/` folder, need none. Nor does a store whose files all lack a topic's frontmatter
    and are named by a skill, a subagent or an instruction file. The fix writes the index.
    """
    if store.is_loose or store.name == SHARED_FOLDER or not store.topics or not store.lacks(INDEX):
        return
    if all(is_named_from_outside(store, topic) for topic in store.topics):
        return
    path = store.path_of(INDEX)
    place = store.tree.locate(path)
    message = f"{quote(store.root or '.')} has {count(len(store.topics), 'topic')} and no `{INDEX}`"
    room = IndexRoom(store, None)
    lines = tuple(_pointer(store, topic) for topic in store.topics)
    if place.presence is Presence.OTHER_CASE:
        message += f"; {quote(paths.basename(place.path))} is not loaded where letter case matters"
        fix = withheld(SAFE, place.path, f"it would clash with {quote(paths.basename(place.path))}; rename that file")
    elif not all(room.take(line) for line in lines):
        fix = withheld(SAFE, store.anchor, "an index of so many topics would be truncated")
    else:
        fix = Fix(
            SAFE,
            f"list {count(len(lines), 'topic')} in a new index",
            (Append(Spot(path), "".join(lines)),),
            path,
            quotes=tuple(topic.path for topic in store.topics),
        )
    yield Fault(store.anchor, None, message, INDEX, fix)


def _spot_for_pointers(index: Page, room: IndexRoom) -> Spot:
    """Where new pointers go. In an index with sections they get their own, as the last is about something else."""
    document = index.document
    sections = [heading.text for heading in headings(document) if heading != title(document)]
    if not sections and not trail(document, len(document.text.rstrip()) - 1):
        return Spot(index.path)
    for line in ("\n", f"## {_OTHER_TOPICS}\n", "\n") if _OTHER_TOPICS not in sections else ():
        room.take(line)
    return Spot(index.path, _OTHER_TOPICS)


def _pointer(store: ClaudeStore, topic: Page) -> str:
    name = escaped_line(text_value(topic.document, "name") or paths.stem(topic.name))
    description = escaped_line(text_value(topic.document, "description"))
    target = spell_target(paths.join(store.root, topic.name), store.root)
    return f"- [{name}]({target}){f' — {description}' if description else ''}\n"


@rule("split-store", NOTICE)
@advice("Merge the notes into the outer store, and start the agent from one folder.")
@example(
    bad={f"{AGENT}/MEMORY.md": "Be brief.\n", f"web/{AGENT}/MEMORY.md": "Test the cart.\n"},
    good={f"{AGENT}/MEMORY.md": "Be brief.\nTest the cart.\n", f"web/{AGENT}/MEMORY.md": None},
)
def split_store(store: ClaudeStore) -> Iterator[Fault]:
    """One agent has stores under more than one `.claude/` folder.

    An agent that was started in a subfolder wrote its notes there, and does not see them from anywhere else.
    """
    if store.kind_of_agent_folder is None:
        return
    namesakes = [
        other
        for other in store.project.stores
        if isinstance(other, ClaudeStore) and other.name == store.name and other.kind_of_agent_folder
    ]
    outermost = min(namesakes, key=lambda other: (other.root.count("/"), other.root))
    if paths.parent(paths.parent(outermost.root)) != paths.parent(paths.parent(store.root)):
        message = f"agent {quote(store.name)} also has a store in {quote(outermost.root)}"
        yield Fault(
            store.anchor, None, message, store.name, related=(Related(outermost.anchor, None, "the outer store"),)
        )
