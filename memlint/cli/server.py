"""`memlint server`."""

import gc
import os
import sys
from argparse import Namespace

from memlint.server.protocol import create_server

YOUNG_OBJECTS_PER_COLLECTION = 100_000
"""Unlike a check, the server drops most of what each edit allocates."""


def run(arguments: Namespace) -> int:
    gc.set_threshold(YOUNG_OBJECTS_PER_COLLECTION, 0, 0)
    server = create_server()
    try:
        # pygls closes its output at the end, so it gets a copy of stdout.
        with open(os.dup(sys.stdout.fileno()), "wb") as output:
            server.start_io(stdout=output)
    finally:
        server.memory.close()
    return 1 if server.was_told_to_exit and not server.has_shut_down else 0  # As the protocol asks
