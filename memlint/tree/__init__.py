"""Read-only views of files, and git history. All reading and every `git` call happens here."""
