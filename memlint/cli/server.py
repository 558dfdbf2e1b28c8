"""`memlint server`."""

import gc
from argparse import Namespace

from memlint.server.protocol import create_server

YOUNG_OBJECTS_PER_COLLECTION = 100_000
"""Unlike a check, the server drops most of what each edit allocates."""


def run(arguments: Namespace) -> int:
    gc.set_threshold(YOUNG_OBJECTS_PER_COLLECTION, 0, 0)
    server = create_server()
    try:
        server.start_io()
    finally:
        server.memory.close()
    return 0
