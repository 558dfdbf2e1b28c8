"""Regular expressions that are compiled on first use. A run needs few, and compiling all would double its start-up."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(*self._arguments), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Uncompiled(source, flags))
