"""Tab: what the server holds for one browser tab, and how a message finds its command."""

import threading
from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError, validate_call

from lifeplus.base.box import Box, hull
from lifeplus.base.errors import LifeError, quoted
from lifeplus.lab.server.analysis import Analysis
from lifeplus.lab.server.finding.search import Search
from lifeplus.lab.server.frames import LEAST_STAGE, Window
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import Scene, Workbench
from lifeplus.lab.workbench.documents import Coordinate
from lifeplus.render import views
from lifeplus.world import RuleSources
from lifeplus.world.rules.rule_text import name_in

_MOST_RULE_FILES = 8

Cell = Annotated[list[Coordinate], Field(min_length=2, max_length=3)]
Pair = tuple[Coordinate, Coordinate]
Line = Annotated[str, Field(max_length=2000)]
F = TypeVar("F", bound=Callable[..., Any])

BackgroundJob = Callable[[], Json]
"""A command returns this for slow work. It runs beside later commands, and the page is answered when it ends."""

COMMANDS: dict[str, Callable[..., Json | BackgroundJob | None]] = {}


def command(function: F) -> F:
    """Let the page call a function by its name. It gets the tab, and fields that are checked against its types."""
    COMMANDS[function.__name__] = validate_call(config={"arbitrary_types_allowed": True})(function)
    return function


class Tab:
    def __init__(self, bench: Workbench, start: Callable[[], Scene] | None) -> None:
        """`start` makes the scene that was named on the command line, if there was one."""
        self.bench, self.start = bench, start
        self.window: Window | None = None
        """The part of a 2D world that is in view."""
        self.cube: Box | None = None
        """The part of a 3D world that is in view, or None for all of it."""
        self._stages: dict[int, Box | None] = {}
        """The box in which the whole volume was last shown, under the number of its drawing."""
        self.analysis = Analysis()
        self.search: Search | None = None
        self.turn_to_search = threading.Lock()
        self.last_result: int | None = None
        """The serial number of the segment as which a result of the present search was last opened."""
        self.rule_files: tuple[str, ...] = ()
        """The texts of the rule files that this tab has used, with the latest first."""

    @property
    def rule_sources(self) -> RuleSources:
        return RuleSources(self.rule_files)

    def stop_work(self) -> None:
        """Stop the work that runs beside the game, since the tab has closed."""
        self.analysis.cancel()
        if self.search:
            self.search.stop()

    def volume_in_view(self, scene: Scene) -> Box | None:
        """Return the part of a 3D world to show. In open space it follows the cells, but not while they are dragged."""
        if self.cube or scene.now.dimensions == 2:
            return self.cube
        held = self._stages.get(scene.drawing) if scene.floating else None
        stage = hull(held, scene.now.bounds) if held else views.stage(scene.now, LEAST_STAGE)
        self._stages = {scene.drawing: hull(stage, scene.unknown_bounds)}
        return self._stages[scene.drawing]

    def dispatch(self, name: object, arguments: Json) -> Json | BackgroundJob | None:
        """Run a command, and return its answer if it has one."""
        if not isinstance(name, str) or name not in COMMANDS:
            raise LifeError("there is no command {}", quoted(name))
        try:
            return COMMANDS[name](self, **arguments)
        except ValidationError as error:
            first = error.errors()[0]
            raise LifeError(
                "{}: {}: {}", name, quoted(".".join(map(str, first["loc"]))), first["msg"].lower()
            ) from None
        finally:
            self.remember(self.bench.scene.world.rule.definition)

    def remember(self, rule_file: str | None) -> None:
        """Make a rule file known in this tab, in place of any other of the same name."""
        if rule_file and rule_file not in self.rule_files[:1]:
            others = [text for text in self.rule_files if name_in(text) != name_in(rule_file)]
            self.rule_files = (rule_file, *others[:_MOST_RULE_FILES])
