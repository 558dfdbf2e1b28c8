"""One module for each memory system: it finds its stores, gives each file a role and reads its own syntax."""
