"""Claude Code's memory."""

from memlint.model.layout import Layout
from memlint.systems.claude import budget, finding, index, report, state, subagents
from memlint.systems.claude.store import ClaudeStore

LAYOUT = Layout(
    ClaudeStore,
    finding.find,
    finding.root_at,
    "Claude Code",
    (index, budget, state, subagents),
    report.report,
    pick=finding.of_agent,
)
