"""Identifying the lab's pattern and labelling its objects, beside the game and without holding it up."""

import base64
import threading
from collections.abc import Callable

from lifeplus.base.budget import Limits
from lifeplus.base.errors import LifeError, Message, as_sentence
from lifeplus.base.russian import in_russian
from lifeplus.identification import Report, Role, Statistics, Synthesis, classified
from lifeplus.identification.report import with_ship
from lifeplus.lab.server.frames import Window
from lifeplus.lab.server.status import Json, box_json
from lifeplus.lab.workbench import labelling
from lifeplus.objects import PlacedObject
from lifeplus.position import Arrangement, Position
from lifeplus.render.period_map import period_colours, period_map
from lifeplus.storage import box_around, density

_MOST_KINDS_OF_OBJECT = 60
_MOST_ROLES_OF_A_KIND = 4


class Analysis:
    """The state of a tab's identifying. A tab asks about one pattern at a time, and a new question cancels the last."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._answered: Report | None = None
        self._roles: list[Role] = []

    def cancel(self) -> None:
        self._cancelled.set()

    def begin(self, pattern: Position) -> Callable[[], Json]:
        self.cancel()
        cancelled = self._cancelled = threading.Event()
        self._answered, self._roles = None, []

        def work() -> Json:
            report = classified(pattern, Limits(is_cancelled=cancelled.is_set))
            if cancelled is self._cancelled:
                self._answered = report
            counts = {"objects": report.objects, "products": report.products}
            return {
                "generation": str(pattern.generation),
                "kind": "cancelled"
                if report.outcome.reason == "interrupted"
                else "rake"
                if report.is_rake
                else report.kind,
                "diesOut": report.outcome.kind == "extinct",
                "name": report.name,
                "statistics": report.statistics and _statistics(report.statistics),
                "purpose": report.purpose and _role_json(report.purpose),
                "synthesis": report.synthesis and _in_both_languages(report.synthesis),
                "ash": _ash(pattern, report, cancelled),
                **{name: getattr(report, name) for name in ("proved", "speed", "apgcode")},
                **{name: str(getattr(report, name) or 0) for name in ("period", "lifespan")},
                **{name: list((census or {}).items())[:_MOST_KINDS_OF_OBJECT] for name, census in counts.items()},
            }

        return work

    def roles(self, ship: Arrangement | None) -> Callable[[], Json]:
        if self._answered is None:
            raise LifeError("nothing has been identified")
        report, cancelled = self._answered, self._cancelled

        def work() -> Json:
            tried = with_ship(report, ship, Limits(is_cancelled=cancelled.is_set))
            kinds = ([role for role in tried.roles if role.kind == kind] for kind in ("conduit", "reflector", "eater"))
            self._roles = [role for roles in kinds for role in roles[:_MOST_ROLES_OF_A_KIND]]
            return {"roles": [*map(_role_json, self._roles)], "complete": tried.roles_complete}

        return work

    def collision(self, role: int) -> Arrangement:
        if not 0 <= role < len(self._roles):
            raise LifeError("there is no such collision; identify the pattern again")
        return self._roles[role].collision


def _statistics(statistics: Statistics) -> Json:
    periods, is_flat = statistics.cells_by_period, len(statistics.box) == 2
    picture = base64.b64encode(period_map(periods)).decode() if periods and statistics.heat and is_flat else None
    return statistics.as_json() | {"map": picture, "colours": list(period_colours(periods).items())}


def _in_both_languages(synthesis: Synthesis) -> Json:
    phrases = synthesis.phrase, Message("salvos: {}", synthesis.salvos_phrase)
    return {"en": [*map(as_sentence, phrases)], "ru": [as_sentence(in_russian(phrase)) for phrase in phrases]}


def _role_json(role: Role) -> Json:
    return vars(role) | {"collision": None, "lane": str(role.lane)}


def _ash(start: Position, report: Report, cancelled: threading.Event) -> Json | None:
    """Return the generation at which the game has stabilised, and where one object of each kind lies then."""
    objects = labelling.objects_in_ash(start, report, lambda: not cancelled.is_set())
    if objects is None:
        return None
    return {"generation": str(report.outcome.since), "places": {one.periodic.apgcode: _box_of(one) for one in objects}}


def _box_of(placed: PlacedObject) -> Json | None:
    return box_json(box_around(placed.at().points))


def labels(pattern: Position, window: Window | None) -> Json:
    if window is None or pattern.dimensions != 2:
        raise LifeError("objects are labelled in the 2D view")
    objects = labelling.objects_in_view(pattern, density.cells_of(*window))
    return {"generation": str(pattern.generation), "labels": objects and [*map(_label, objects)]}


def _label(placed: PlacedObject) -> Json:
    return {"apgcode": placed.periodic.apgcode, "box": _box_of(placed), "moves": any(placed.periodic.shift)}
