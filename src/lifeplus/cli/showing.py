"""Printing a pattern's cells, for `show`, `run` and `--trace`."""

from rich.console import Console
from rich.text import Text

from lifeplus.base.errors import note
from lifeplus.position import Position
from lifeplus.render.terminal import Screen, in_ascii

_LINES_OF_A_SMALL_PATTERN, _MOST_LINES = 30, 100


class CellPrinter:
    """Prints the generations of one game, in a view that stays in place as far as it can."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._screen = Screen(self._console.width, _LINES_OF_A_SMALL_PATTERN)

    def print_if_small(self, position: Position) -> None:
        if position.population and (picture := self._screen.whole_picture(position)):
            self._print(picture)

    def print_any(self, position: Position) -> None:
        picture, is_whole = Screen(self._console.width, _MOST_LINES).largest_picture(position)
        if picture:
            self._print(picture)
        if not is_whole:
            note("Only the middle of the pattern fits here. 'lifeplus render' and 'lifeplus lab' show all of it.")

    def _print(self, picture: Text) -> None:
        self._console.print("", in_ascii(picture) if self._console.options.ascii_only else picture, "", sep="\n")


def picture_lines(position: Position) -> list[str]:
    """Return a picture without colours, or no lines if the pattern is too large for one."""
    console = Console()
    if not (position.population and (picture := Screen(console.width, _MOST_LINES).whole_picture(position))):
        return []
    return (in_ascii(picture) if console.options.ascii_only else picture).plain.splitlines()
