"""What each agent client loads. The clients themselves are data, in `memlint/systems/clients.py`."""
