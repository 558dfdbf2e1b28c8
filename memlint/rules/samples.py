"""Files that the examples of several rules share."""

import json

AGENT = ".claude/agent-memory/potter"
TOPIC = "---\nname: clay\ndescription: Which clay suits which pot\ntype: project\n---\nWedge it first.\n"
WORKSPACE = {"SOUL.md": "Be brief.\n", "AGENTS.md": "Ask before buying.\n"}


def numbered(template: str, lines: int) -> str:
    return "".join(f"{template.format(number)}\n" for number in range(1, lines + 1))


def nemp_store(*keys: str, **fields: object) -> dict[str, str]:
    entry = json.dumps({"value": "K2", "created": "2026-06-01T09:00:00Z", "updated": "2026-06-01T09:00:00Z", **fields})
    return {
        ".nemp/memories.json": "{\n" + ",\n".join(f'  "{key}": {entry}' for key in keys or ["kiln-model"]) + "\n}\n"
    }


def vault_context(*rows: str) -> dict[str, str]:
    table = "| Artifact | Priority | Date |\n|---|---|---|\n" + "".join(f"| {row} |\n" for row in rows)
    return {"Projects/kiln/_context.md": f"## Active Reasoning Artifacts\n\n{table}"}


def cog_files(**texts: str) -> dict[str, str]:
    """Files of the domain `home`, by stem."""
    files = {f"memory/home/{stem.replace('_', '-')}.md": text for stem, text in texts.items()}
    return {"memory/hot-memory.md": "<!-- L0: Top of mind -->\n", **files}
