"""The JSON Schemas, installed as `memlint.schemas`."""
