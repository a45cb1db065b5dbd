"""Commands that explain the coming step. They run as background jobs, so that they hold up no other command."""

from lifeplus.base.errors import LifeError, Message, listed
from lifeplus.base.russian import in_russian
from lifeplus.lab.server.commands.tab import BackgroundJob, Cell, Tab, command
from lifeplus.lab.server.frames import shown_volume
from lifeplus.lab.server.status import Json, decimals
from lifeplus.lab.workbench import Scene
from lifeplus.simulation.coming_step import ComingStep
from lifeplus.simulation.explaining import explained, place_name

_MOST_CELLS_MARKED = 300_000


@command
def explain(tab: Tab, cell: Cell) -> BackgroundJob:
    scene = tab.bench.scene
    if len(cell) != scene.now.dimensions:
        raise LifeError("{} needs {} coordinates, not {}", Message("a cell"), scene.now.dimensions, len(cell))

    def explanation() -> Json:
        found = explained(scene.now, tuple(cell))
        text = listed(found.sentences, " ")
        return _moment(scene) | {
            "cell": decimals(cell),
            "name": place_name(scene.now, tuple(cell)),
            "text": {"en": str(text), "ru": in_russian(text)},
            "fate": found.fate.value,
            "count": found.count,
            "neighbours": [*map(decimals, found.neighbours)],
            "counted": [*map(decimals, found.counted)],
            "bounces": [[*map(decimals, bounce)] for bounce in found.bounces],
        }

    return explanation


@command
def coming_changes(tab: Tab) -> BackgroundJob:
    """Give the `Fate` of each cell in view as a digit, in reading order."""
    scene = tab.bench.scene
    if scene.now.dimensions == 3:
        view = shown_volume(scene.now, tab.cube)
    elif tab.window and not tab.window.level:
        view = tab.window.grid
    else:
        raise LifeError("zoom in to see the coming births and deaths")
    if (box := scene.now.space.spanned(view).overlap(view)) and box.volume > _MOST_CELLS_MARKED:
        raise LifeError("zoom in to see the coming births and deaths")

    def changes() -> Json:
        fates = (ComingStep(scene.now, box).fates + ord("0")).tobytes().decode() if box else ""
        return _moment(scene) | {"corner": decimals((box or view).min), "size": (box or view).size, "fates": fates}

    return changes


def _moment(scene: Scene) -> Json:
    """The page shows an answer only with the picture of the same moment."""
    return {"generation": str(scene.now.generation), "revision": scene.segment.serial}
