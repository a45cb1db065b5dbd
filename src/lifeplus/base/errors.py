"""Messages to the user: the errors that a user can cause, and notes. Each is one line and names the cause."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Real

_collected: ContextVar["list[Message] | None"] = ContextVar("notes", default=None)


class Message(str):
    """English text that remembers its template and arguments, so that `base.russian` can translate it.

    The template is as for `str.format`. An argument that is a `Message` or a `LifeError` is translated too. Any other
    argument, such as a user's own text, stays as it is. Joining with `+` or an f-string gives plain text.
    """

    template: str
    arguments: tuple[object, ...]
    in_lab: "Message | None" = None

    def __new__(cls, template: str, *arguments: object) -> "Message":
        if isinstance(template, Message):
            return template
        arguments = tuple(map(_kept, arguments))
        message = super().__new__(cls, template.format(*arguments) if arguments else template)
        message.template, message.arguments = template, arguments
        return message


class Term(str):
    """English text whose Russian is not among the messages, but at `path` in another table of `russian.toml`."""

    path: tuple[str | int, ...]

    def __new__(cls, english: str, *path: str | int) -> "Term":
        term = super().__new__(cls, english)
        term.path = path
        return term


def _kept(argument: object) -> object:
    """Anything but text and numbers is spelled out at once, so that a message is small and can be pickled."""
    if isinstance(argument, LifeError):
        return argument.message
    return argument if isinstance(argument, str | Real) else str(argument)


def except_in_lab(usual: Message, in_lab: Message) -> Message:
    """Give other words for the lab to a message that names an option or a folder, since a browser has neither."""
    usual.in_lab = in_lab
    return usual


def worded_for_lab(text: str) -> str:
    """Return a message as the lab shows it, with the lab's words for any part that has them."""
    if not isinstance(text, Message):
        return text
    arguments = (worded_for_lab(one) if isinstance(one, str) else one for one in text.arguments)
    return text.in_lab or Message(text.template, *arguments)


def listed(items: Iterable[object], separator: str = ", ") -> Message:
    """Join the items, each of which can still be translated."""
    items = tuple(items)
    return Message(separator.join(["{}"] * len(items)), *items)


def as_sentence(phrase: str) -> str:
    """Give a phrase a capital letter and a full stop. The result is plain text, so translate the phrase first."""
    return f"{phrase[:1].upper()}{phrase[1:]}."


class LifeError(Exception):
    """The base of every error that bad input or a full machine can cause. It takes the arguments of a `Message`."""

    def __init__(self, template: str = "", *arguments: object) -> None:
        self.message = Message(template, *arguments)
        super().__init__(self.message)

    def __str__(self) -> str:
        return with_short_numbers(self.message)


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


def with_short_numbers(text: str) -> str:
    """Coordinates and sizes may have a thousand digits, which would bury the cause of an error."""
    return re.sub(r"(\d)(\d{3})\d{96,}", lambda long: f"{long[1]}.{long[2]}e{len(long[0]) - 1}", text)


def cause_of(error: LifeError | MemoryError) -> Message:
    """The interpreter's own MemoryError has no words, and NumPy's are not for users."""
    return error.message if isinstance(error, LifeError) else Message("the machine ran out of memory")


def note(template: str, *arguments: object) -> None:
    """Tell the user something that is no error. It reaches stderr, unless the `lifeplus` logger is sent elsewhere."""
    message = Message(template, *arguments)
    if (notes := _collected.get()) is not None:
        notes.append(message)
    else:
        import logging

        logging.getLogger("lifeplus").warning(message)


@contextmanager
def notes_collected() -> Iterator[list[Message]]:
    """Within the block, this thread's notes go to the list instead."""
    notes: list[Message] = []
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
