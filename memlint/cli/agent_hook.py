"""`memlint agent-hook`: tells an agent which notes are wrong, and what its own changes broke."""

import os
import sys
from argparse import Namespace

from memlint.cli.agent_events import Event, Moment
from memlint.engine.agents.shared_record import SharedRecord
from memlint.systems import CLIENT_WITH_AUTO_MEMORY, may_be_memory

TYPE_CHECKING = False  # Importing `typing` would cost the hook a twentieth of its time.
if TYPE_CHECKING:
    from memlint.engine.agents.conversation import Conversation

_STARTS = (Moment.START, Moment.COMPACTION)


def run(arguments: Namespace) -> int:
    event = Event(sys.stdin.buffer.read())
    record = SharedRecord(event.session, use_cache=not arguments.no_cache)
    record.sign(event.written)
    if event.written and not _has_memory(event.written):
        record.save()
        return 0
    from memlint.engine.agents.conversation import Conversation

    conversation = Conversation(record, has_auto_memory=arguments.client == CLIENT_WITH_AUTO_MEMORY)
    try:
        text = _text_for(event, conversation, arguments)
    finally:
        if event.moment in (Moment.PROMPT, Moment.STOP) and not event.subagent:
            conversation.end_turn()
        conversation.save()
    # If nothing is remembered, the same text would hold the agent back at the end of every turn.
    if text and (event.written or event.moment in _STARTS or not record.is_lost):
        print(event.answer(text))
    return 0


def _text_for(event: Event, conversation: "Conversation", arguments: Namespace) -> str:
    """A look at the files is quick, and follows every event. A check is slower, and waits until it can matter."""
    was_at_work = event.moment not in (Moment.START, Moment.PROMPT)
    changed = conversation.look(event.folder, event.written, was_at_work=was_at_work)
    is_at_the_start = event.moment in _STARTS
    is_due = _has_memory(changed) if event.moment is Moment.TOOL else not event.was_held_back
    if not (is_at_the_start or (is_due and conversation.unchecked)):
        return ""
    from memlint.cli.agent_reports import AgentReports

    reports = AgentReports(arguments, conversation)
    if is_at_the_start:
        return reports.wrong_now(conversation.place_at(event.folder))
    return reports.broken(event.subagent, set(changed) if event.subagent and event.moment is Moment.TOOL else None)


def _has_memory(locations: list[str]) -> bool:
    return any(may_be_memory(location.replace(os.sep, "/")) for location in locations)
