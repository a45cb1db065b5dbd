"""The `lifeplus` command. It holds no Life logic."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from lifeplus.base.errors import DiskFullError, LifeError, Message, cause_of, quoted
from lifeplus.base.language import localised
from lifeplus.cli.exits import EXHAUSTED, INTERRUPTED, MISTAKE, PIPE_CLOSED, failed, silence


def main() -> NoReturn:
    for name in "stdout", "stderr":
        if getattr(sys, name) is None:  # The shell closed the stream, or there is no console.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115
    sys.exit(invoke(sys.argv[1:]))


def invoke(arguments: Sequence[str]) -> int:
    """Run the command and return its exit status. Whatever a user can cause ends in one line on stderr."""
    try:
        return _run_command(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except DiskFullError as error:
        return failed(error.message, EXHAUSTED)
    except LifeError as error:
        return failed(error.message, MISTAKE)
    except MemoryError as error:
        return failed(cause_of(error), EXHAUSTED)
    except OSError as error:
        cause = Message((error.strerror or str(error)).lower())
        if error.filename:
            return failed(Message("cannot use {}: {}", quoted(error.filename, 200), cause), EXHAUSTED)
        with suppress(OSError):
            sys.stdout.flush()  # The fault may have been in another stream.
        silence(sys.stdout)
        closed = isinstance(error, BrokenPipeError)
        return PIPE_CLOSED if closed else failed(Message("cannot write the output: {}", cause), EXHAUSTED)


def _run_command(arguments: Sequence[str]) -> int:
    import typer  # It is imported here, so that Ctrl-C during the import ends quietly.

    from lifeplus.cli.commands import app

    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    logging.getLogger("lifeplus").addFilter(_localise_note)
    names = [command.name or getattr(command.callback, "__name__", "") for command in app.registered_commands]
    names += [str(group.name) for group in app.registered_groups]
    try:
        status = app(_with_command_name(arguments, names), prog_name="lifeplus", standalone_mode=False)
    except typer.TyperException as error:
        return failed(" ".join(error.format_message().split()), MISTAKE)
    except typer.Abort:
        return INTERRUPTED
    sys.stdout.flush()
    return int(status or 0)


def _localise_note(record: logging.LogRecord) -> bool:
    record.msg = localised(record.msg)
    return True


def _with_command_name(arguments: Sequence[str], names: list[str]) -> list[str]:
    """`lifeplus` and `lifeplus SOURCE` open the lab, unless the word is more probably a mistyped command."""
    from lifeplus.cli.suggesting import command_meant, no_such_command

    first = arguments[0] if arguments else ""
    if first in (*names, "-h", "--help", "--version"):
        return list(arguments)
    if command_meant(first, [*names, "--version"]) and not os.path.exists(first):  # noqa: PTH110
        from lifeplus.sources import is_pattern_name

        if not is_pattern_name(first):
            raise no_such_command(first, [*names, "--version"])
    return ["lab", *arguments]
