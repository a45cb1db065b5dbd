"""Errors that a user can cause, and notes for the user. Each message is one line and names the cause."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_collected: ContextVar[list[str] | None] = ContextVar("notes", default=None)


class LifeError(Exception):
    """The base of every error that bad input or a full machine can cause."""

    def __str__(self) -> str:
        """Shorten any huge number, since a coordinate of a thousand digits would bury the cause."""
        return re.sub(r"(\d)(\d{3})\d{96,}", lambda long: f"{long[1]}.{long[2]}e{len(long[0]) - 1}", super().__str__())


class RuleError(LifeError):
    """A rule or world string that cannot be read or played."""


class Needs3DRuleError(RuleError):
    """A 2D rule was given the size of a volume."""


class MisfitError(LifeError):
    """A pattern with cells off its board."""


class FormatError(LifeError):
    """Text that is not a pattern, or a pattern that a format cannot hold."""


class MemoryLimitError(LifeError, MemoryError):
    """The work needs more memory than the limit allows. Nothing was changed."""


class DiskFullError(LifeError):
    """A file could not be written for lack of space. Any earlier file of that name is untouched."""


def cause_of(error: Exception) -> str:
    """Return the error's message. Python's own MemoryError has none, and NumPy's message is not meant for users."""
    plain = isinstance(error, MemoryError) and not isinstance(error, LifeError)
    return "the machine ran out of memory" if plain else str(error)


def note(message: str) -> None:
    """Tell the user something that is no error. It reaches stderr, unless the `lifeplus` logger is sent elsewhere."""
    if (notes := _collected.get()) is not None:
        notes.append(message)
    else:
        import logging

        logging.getLogger("lifeplus").warning(message)


@contextmanager
def notes_collected() -> Iterator[list[str]]:
    """Within the block, this thread's notes go to the list instead."""
    notes: list[str] = []
    token = _collected.set(notes)
    try:
        yield notes
    finally:
        _collected.reset(token)


def quoted(text: object, most: int = 60) -> str:
    """Return a user's text for a one-line message. It is shortened, and its control characters are escaped."""
    try:
        whole = str(text)
    except ValueError:  # Python will not spell an integer of thousands of digits
        whole = "..."
    return repr(whole if len(whole) <= most else whole[: most - 3] + "...")
