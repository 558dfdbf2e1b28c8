"""What notes say about their repository, and whether git saw it hold. Start with `kind.py`, then `verdicts.py`."""
