"""The language server. Only `memlint server` imports it."""
