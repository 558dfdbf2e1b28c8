class MemlintError(Exception):
    """The run cannot go on. The message is the one line that the user sees."""


class UnreadableError(Exception):
    """One file cannot be read, and the run goes on. The message completes "the file ..."."""


class SkippedError(UnreadableError):
    """A file exists, but its content is elsewhere. That is no fault of the file."""


class DeclinedError(Exception):
    """A fix cannot be applied safely. The message completes "not fixed, because ..."."""


def describe_os_error(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
