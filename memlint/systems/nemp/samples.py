"""Files that the examples of several rules share."""

import json


def nemp_store(*keys: str, **fields: object) -> dict[str, str]:
    entry = json.dumps({"value": "K2", "created": "2026-06-01T09:00:00Z", "updated": "2026-06-01T09:00:00Z", **fields})
    return {
        ".nemp/memories.json": "{\n" + ",\n".join(f'  "{key}": {entry}' for key in keys or ["kiln-model"]) + "\n}\n"
    }
