"""Files that the examples of several rules share."""


def vault_context(*rows: str) -> dict[str, str]:
    table = "| Artifact | Priority | Date |\n|---|---|---|\n" + "".join(f"| {row} |\n" for row in rows)
    return {"Projects/kiln/_context.md": f"## Active Reasoning Artifacts\n\n{table}"}
