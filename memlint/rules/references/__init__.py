"""Imports that do not load, and files that nothing leads to."""
