"""A linter for the memory files of AI agents. The names in `__all__` are its interface, and all else is private."""

__version__ = "0.3.0"
__all__ = ["Change", "CheckResult", "Finding", "FixResult", "MemlintError", "Store", "check", "fix", "undo"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.api import check, fix, undo
    from memlint.errors import MemlintError
    from memlint.results import Change, CheckResult, Finding, FixResult, Store
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, because every start of the hook imports this package."""
        if name not in __all__:
            raise AttributeError(f"module 'memlint' has no attribute {name!r}")
        from importlib import import_module

        module = "errors" if name == "MemlintError" else "results" if name[0].isupper() else "api"
        return getattr(import_module(f"memlint.{module}"), name)
