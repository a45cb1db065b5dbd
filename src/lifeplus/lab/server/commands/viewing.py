"""Commands that say which part of the world the page shows, and so what frames must hold."""

from typing import Annotated

from pydantic import Field

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError
from lifeplus.lab.server.commands.tab import Pair, Tab, command
from lifeplus.lab.server.frames import MAX_BLOCKS, Window
from lifeplus.lab.workbench import documents
from lifeplus.storage.tree import MAX_LEVEL

Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]
Triple = tuple[documents.Coordinate, documents.Coordinate, documents.Coordinate]


@command
def view(tab: Tab, corner: Pair, size: Pair, level: Level) -> None:
    """Show a rectangle of a 2D world. Its corner and size are counted in blocks of 2^level cells a side."""
    if min(size) < 1 or size[0] * size[1] > MAX_BLOCKS:
        raise LifeError("a view has from 1 to {:,} blocks", MAX_BLOCKS)
    tab.window = Window(Box.at(corner, size), level)


@command
def view_volume(tab: Tab, centre: Triple | None, level: Level) -> None:
    """Show a cube of side 2^level. With no centre, show the whole volume."""
    tab.cube = centre and Box.centred([1 << level] * 3).shifted(centre)
