"""Audit reports: views of the same findings as `check`."""
