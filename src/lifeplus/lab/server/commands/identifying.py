"""Commands that ask what is on the board."""

from lifeplus import formats, sources
from lifeplus.lab.server.analysis import labels
from lifeplus.lab.server.commands.tab import BackgroundJob, Line, Tab, command
from lifeplus.lab.server.status import Json, machine_json
from lifeplus.lab.workbench import Scene
from lifeplus.position import without_marks
from lifeplus.world import WorldChoice


@command
def identify(tab: Tab) -> BackgroundJob:
    """Identify the pattern as it was opened or last edited, however far it has been played since."""
    return tab.analysis.begin(without_marks(tab.bench.scene.segment.start))


@command
def roles(tab: Tab, ship: Line | None = None) -> BackgroundJob:
    """Find what the pattern that was last identified does to a ship. `ship` is a name, or the ship itself as text."""
    named = ship and sources.named(ship, WorldChoice(), sources.RandomOptions())
    return tab.analysis.roles(
        named.pattern if named else formats.parse(ship, sources=tab.rule_sources) if ship else None
    )


@command
def cancel(tab: Tab) -> None:
    tab.analysis.cancel()


@command
def collide(tab: Tab, role: int, play: bool) -> None:
    tab.bench.open(Scene.of(tab.analysis.collision(role)), play)


@command
def objects(tab: Tab) -> BackgroundJob:
    pattern, window = tab.bench.scene.now, tab.window
    return lambda: labels(pattern, window)


@command
def machine(tab: Tab) -> Json | None:
    return machine_json(found) if (found := tab.bench.scene.machine) else None
