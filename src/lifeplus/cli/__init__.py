"""The `lifeplus` command. It holds no Life logic."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from lifeplus.errors import DiskFullError, LifeError, cause_of

MISTAKE, EXHAUSTED, INTERRUPTED, PIPE_CLOSED = 2, 1, 130, 141


def main() -> NoReturn:
    sys.exit(invoke(sys.argv[1:]))


def invoke(arguments: Sequence[str]) -> int:
    """Run the command and return its exit status. Whatever a user can cause ends in one line on stderr."""
    try:
        return _dispatched(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except DiskFullError as error:
        return _failed(str(error), EXHAUSTED)
    except LifeError as error:
        return _failed(str(error), MISTAKE)
    except MemoryError as error:
        return _failed(cause_of(error), EXHAUSTED)
    except OSError as error:  # files report their own errors, so this is standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries to flush it again at exit
        return PIPE_CLOSED if isinstance(error, BrokenPipeError) else _failed(str(error.strerror).lower(), EXHAUSTED)


def _dispatched(arguments: Sequence[str]) -> int:
    import typer

    from lifeplus.cli.commands import app

    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        status = app(_with_command(arguments), prog_name="lifeplus", standalone_mode=False)
    except typer.TyperException as error:
        return _failed(" ".join(error.format_message().split()), MISTAKE)
    except typer.Abort:
        return INTERRUPTED
    sys.stdout.flush()
    return int(status or 0)


def _with_command(arguments: Sequence[str]) -> list[str]:
    """`lifeplus` and `lifeplus FILE` open the lab. A near miss of a command's name is left to be reported as one."""
    from difflib import get_close_matches

    from lifeplus.cli.commands import app

    names = [command.name or getattr(command.callback, "__name__", "") for command in app.registered_commands]
    first = arguments[0] if arguments else ""
    if first in (*names, "-h", "--help", "--version"):
        return list(arguments)
    mistyped = get_close_matches(first, names, cutoff=0.66) and not os.path.exists(first)  # noqa: PTH110
    return list(arguments) if mistyped else ["lab", *arguments]


def _failed(message: str, status: int) -> int:
    print(f"lifeplus: {message}", file=sys.stderr)
    return status
