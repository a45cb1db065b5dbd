"""How the command lays out text: under labels, and in columns. Both translate it."""

from collections.abc import Sequence
from itertools import zip_longest

from lifeplus.base.errors import Message
from lifeplus.base.language import localised, wants_russian

_WIDEST_COLUMN, _WIDEST_LINE = 46, 1000


def labelled(label: str, *texts: str) -> str:
    """Return a line for each text, with the label before the first, in the user's language.

    Control characters become spaces, since a name from a file must not be able to send codes to the terminal.
    """
    printable = ["".join(letter if letter.isprintable() else " " for letter in localised(text)) for text in texts]
    starts, width = [localised(Message(label))], 11 if wants_russian() else 8
    return "\n".join(f"{start:<{width}}{text}" for start, text in zip_longest(starts, printable, fillvalue=""))


def columns(rows: Sequence[Sequence[str]], right_aligned: int = 0) -> list[str]:
    """Return a line for each row. The first `right_aligned` columns are set to the right, and empty ones are left out.

    No cell is cut or wrapped, so that a code or an id can be copied. A very long cell shifts the rest of its own row.
    """
    from rich.console import Console  # Rich is imported late, since most commands print no columns.
    from rich.table import Column, Table

    rows = [[*map(localised, row)] for row in rows]
    used = [place for place, column in enumerate(zip(*rows, strict=True)) if any(column)]
    sides = [Column(justify="right" if place < right_aligned else "left") for place in used]
    table = Table.grid(*sides, padding=(0, 2))
    for row in rows:
        table.add_row(*(row[place][:_WIDEST_COLUMN] for place in used))
    # Rich would ignore the width on a terminal whose TERM is dumb.
    console = Console(width=_WIDEST_LINE, markup=False, emoji=False, force_terminal=False)
    rendered = console.render_lines(table, pad=False)
    return [_uncut("".join(part.text for part in line), row) for line, row in zip(rendered, rows, strict=True)]


def _uncut(line: str, cells: Sequence[str]) -> str:
    """Put back the ends of the cells that were cut to fit their columns."""
    for cell in cells:
        line = line.replace(cell[:_WIDEST_COLUMN], cell, 1)
    return line.rstrip()
