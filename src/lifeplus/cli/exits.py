"""Exit statuses, and the line that goes with a failure."""

import os
import sys
from typing import TextIO

from lifeplus.base.errors import with_short_numbers
from lifeplus.base.language import localised

MISTAKE, EXHAUSTED, INTERRUPTED, PIPE_CLOSED = 2, 1, 130, 141


def failed(message: str, status: int) -> int:
    """Print the message on stderr, and return the status."""
    try:
        print(f"lifeplus: {with_short_numbers(localised(message))}", file=sys.stderr)
    except OSError:
        silence(sys.stderr)
    return status


def silence(stream: TextIO) -> None:
    """Send a broken stream to nowhere. Otherwise Python would flush it again at exit, and change the exit status."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
