"""Regular expressions that are compiled on first use. A run needs few, and compiling all would double its start-up."""

import re

TYPE_CHECKING = False  # Importing `typing` would cost the hook a twentieth of its time.
if TYPE_CHECKING:
    from typing import Any


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> "Any":
        value = getattr(re.compile(*self._arguments), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    return _Uncompiled(source, flags)  # type: ignore[return-value]
