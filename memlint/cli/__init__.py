"""The command line. Each command's module is imported only when it runs, because start-up time is most of a hook's."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from memlint.errors import MemlintError, describe_os_error

COULD_NOT_RUN = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
YOUNG_OBJECTS_PER_COLLECTION = 1_000_000
"""Nearly all that a run allocates lives to its end, so frequent collections are wasted."""


def main(argv: Sequence[str] | None = None) -> int:
    """The one place where an error becomes a message and an exit code."""
    gc.set_threshold(YOUNG_OBJECTS_PER_COLLECTION)
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        status = _run(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more on exit.
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("MEMLINT_DEBUG") and not isinstance(error, MemlintError):
            raise
        _complain(error)
        # To an agent, 2 from a hook means "keep working".
        return 1 if words[:1] == ["agent-hook"] else COULD_NOT_RUN
    return status


def _run(words: list[str]) -> int:
    if words[:1] == ["hook"]:
        from memlint.engine.early_exit import may_pass_unread

        if may_pass_unread(words[1:]):
            return 0
    from memlint.cli.arguments import parse_arguments

    arguments = parse_arguments(words)
    status: int = import_module(f"memlint.cli.{arguments.command.replace('-', '_')}").run(arguments)
    return status


def run_and_exit() -> None:
    status = main()
    gc.freeze()  # Spares the interpreter a last walk over every object.
    sys.exit(status)


def _complain(error: Exception) -> None:
    from memlint.parse.quoting import printable

    if isinstance(error, MemlintError):
        cause = str(error)
    elif isinstance(error, OSError):
        cause = describe_os_error(error)
    else:
        cause = f"internal error ({type(error).__name__}); MEMLINT_DEBUG=1 shows the traceback for a bug report"
    print(f"memlint: {printable(cause)}", file=sys.stderr)
