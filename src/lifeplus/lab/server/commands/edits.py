"""Commands that change the cells, the selection, a machine's inputs or the world, and that undo such changes."""

import os
from typing import Annotated, Literal

from pydantic import Field

from lifeplus.base.box import Box
from lifeplus.base.errors import LifeError, quoted
from lifeplus.lab.server.commands.tab import Cell, Line, Tab, command
from lifeplus.lab.workbench import editing, worlds
from lifeplus.lab.workbench.scene import PasteMode
from lifeplus.logic.words import number_in
from lifeplus.world import WorldChoice

_MOST_CELLS_IN_A_STROKE = 100_000
_WIDEST_AIM = 16

Stroke = Annotated[list[Cell], Field(min_length=1, max_length=_MOST_CELLS_IN_A_STROKE)]
Count = Annotated[int, Field(ge=0, le=26)]
Counts = Annotated[frozenset[Count], Field(max_length=27)]


@command
def undo(tab: Tab) -> None:
    tab.bench.undo()


@command
def redo(tab: Tab) -> None:
    tab.bench.redo()


@command
def draw(tab: Tab, cells: Stroke, state: int, gesture: int | None = None) -> None:
    tab.bench.edit(lambda scene: editing.drawn(scene, cells, state), gesture)


@command
def draw_unknown(tab: Tab, cells: Stroke, on: bool, gesture: int | None = None) -> None:
    """Mark cells as unknown, or take the mark off. The game pauses, since the marks do not move with it."""
    tab.bench.pause()
    tab.bench.edit(lambda scene: editing.drawn_unknown(scene, cells, on), gesture)


@command
def fill_unknown(tab: Tab) -> None:
    tab.bench.pause()
    tab.bench.edit(editing.selection_made_unknown)


@command
def clear_unknown(tab: Tab) -> None:
    tab.bench.edit(lambda scene: editing.with_unknown(scene, []))


@command
def select(tab: Tab, corners: tuple[Cell, Cell] | None) -> None:
    if corners and len(corners[0]) != len(corners[1]):
        raise LifeError("a selection needs {} coordinates at each corner", tab.bench.scene.now.dimensions)
    box = corners and Box(tuple(map(min, *corners)), tuple(map(max, *corners)))
    tab.bench.adjust(lambda scene: editing.selected(scene, box))


@command
def select_all(tab: Tab) -> None:
    tab.bench.adjust(editing.selected_whole)


@command
def select_object(tab: Tab, cell: Cell, radius: Annotated[int, Field(ge=0, le=_WIDEST_AIM)] = 0) -> None:
    """Pick up the object nearest to a cell. If there is none within the radius, drop the selection."""
    if not (picked := editing.picked(tab.bench.scene, cell, radius)):
        return select(tab, None)
    tab.bench.pause()
    return tab.bench.edit(lambda _: picked)


@command
def select_less(tab: Tab) -> None:
    tab.bench.edit(editing.shrunk)


@command
def erase_outside(tab: Tab) -> None:
    tab.bench.edit(editing.erased_outside)


@command
def step_inside(tab: Tab) -> None:
    tab.bench.pause()
    tab.bench.edit(editing.stepped_inside)


@command
def paste_mode(tab: Tab, mode: PasteMode) -> None:
    tab.bench.edit(lambda scene: editing.in_paste_mode(scene, mode))


@command
def erase(tab: Tab) -> None:
    if not tab.bench.scene.selection:
        tab.bench.pause()
    tab.bench.edit(editing.erased)


@command
def fill(tab: Tab, density: float, seed: int | None = None, centre: Cell | None = None) -> None:
    chosen = int.from_bytes(os.urandom(8)) if seed is None else seed
    tab.bench.edit(lambda scene: editing.filled(scene, density, chosen, centre))


@command
def invert(tab: Tab, state: int) -> None:
    tab.bench.edit(lambda scene: editing.inverted(scene, state))


@command
def move(tab: Tab, by: Cell, gesture: int | None = None) -> None:
    tab.bench.pause()
    tab.bench.edit(lambda scene: editing.moved(scene, by), gesture)


@command
def rotate(tab: Tab, turns: int, axis: Line = "z") -> None:
    tab.bench.edit(lambda scene: editing.rotated(scene, turns, axis))


@command
def flip(tab: Tab, axis: Line) -> None:
    tab.bench.edit(lambda scene: editing.flipped(scene, axis))


@command
def switch(tab: Tab, name: Line, on: int | Line) -> None:
    """Set an input of the machine. `on` is a bit, or for a word of several bits the number as the user typed it."""
    if (number := number_in(on) if isinstance(on, str) else on) is None:
        raise LifeError("a number looks like 12, 0xC or 0b1100, not {}", quoted(on))
    tab.bench.edit(lambda scene: editing.switched(scene, name, number))


@command
def world(
    tab: Tab,
    rule: Line | None = None,
    size: Line | None = None,
    edge: Line | None = None,
    colours: int | None = None,
    clip: bool = False,
) -> None:
    choice = WorldChoice.from_keywords(rule, size, edge, colours, tab.rule_sources)
    tab.bench.edit(lambda scene: worlds.in_world(scene, choice, clip))


@command
def counts(
    tab: Tab,
    birth: Counts | None = None,
    survival: Counts | None = None,
    orders: Annotated[set[Literal[1, 2, 3]], Field(min_length=1)] | None = None,
) -> None:
    tab.bench.edit(lambda scene: worlds.with_counts(scene, birth, survival, orders))


@command
def count(tab: Tab, part: Literal["birth", "survival"], count: Count, on: bool) -> None:
    tab.bench.edit(lambda scene: worlds.with_count(scene, part, count, on))
