"""Applying fixes. The only code that changes user files."""
