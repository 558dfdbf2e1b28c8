"""Files that are damaged, malformed or hold what they should not."""
