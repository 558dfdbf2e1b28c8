"""Files that the examples of several rules share."""


def cog_files(**texts: str) -> dict[str, str]:
    """Files of the domain `home`, by stem."""
    files = {f"memory/home/{stem.replace('_', '-')}.md": text for stem, text in texts.items()}
    return {"memory/hot-memory.md": "<!-- L0: Top of mind -->\n", **files}
