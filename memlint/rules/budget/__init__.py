"""Text that is too long to be loaded, or costly to load."""
