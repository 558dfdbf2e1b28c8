"""Files that the examples of several rules share."""

AGENT = ".claude/agent-memory/potter"
TOPIC = "---\nname: clay\ndescription: Which clay suits which pot\ntype: project\n---\nWedge it first.\n"
WORKSPACE = {"SOUL.md": "Be brief.\n", "AGENTS.md": "Ask before buying.\n"}


def numbered(template: str, lines: int) -> str:
    return "".join(f"{template.format(number)}\n" for number in range(1, lines + 1))
