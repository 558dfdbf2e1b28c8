"""A linter for the memory files of AI agents."""

__version__ = "0.1.0"
