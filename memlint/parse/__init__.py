"""Bytes to immutable documents with exact positions. Pure, and so cached by content."""
