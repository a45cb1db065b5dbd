"""The state of a workbench, as it is sent to the page. Numbers that may be large go as decimal strings."""

from collections.abc import Sequence
from functools import lru_cache

from lifeplus.base.box import Box, Point
from lifeplus.formats import chess
from lifeplus.lab.workbench import Scene, Workbench, editing
from lifeplus.lab.workbench.record import latest_steps
from lifeplus.lab.workbench.worlds import RULES_OF_COUNTS
from lifeplus.logic import Machine
from lifeplus.position import population_without_marks
from lifeplus.render.describing import world_json
from lifeplus.simulation import Outcome
from lifeplus.universe import Step
from lifeplus.world import World, squares

Json = dict[str, object]

_RECORD_LINES = 40
_MOST_SQUARES = 64
_MOST_TEXT = 2000


def decimals(numbers: Sequence[int]) -> list[str]:
    return [str(number) for number in numbers]


def box_json(box: Box | None) -> Json | None:
    return None if box is None else {"min": decimals(box.min), "max": decimals(box.max)}


def status(bench: Workbench) -> tuple[Scene, Json]:
    with bench.lock:
        scene, outcome = bench.scene, bench.scene.outcome
        transport = {
            "playing": bench.playing,
            "goal": None if bench.goal is None else str(bench.goal),
            "engine": bench.engine,
            "canUndo": bool(bench.history.past),
            "canRedo": bool(bench.history.future),
        }
    now, game = scene.now, scene.game
    coloured = scene.world.rule.colours > 1
    return scene, transport | {
        "generation": str(now.generation),
        "firstGeneration": str(game.start.generation if game else scene.first_generation),
        "canReset": now.generation > (scene.origin or (game.start if game else scene.segments[0].start)).generation,
        "canIdentify": bool(scene.segment.start.population),
        "drawing": scene.drawing,
        "isEdited": scene.is_edited,
        "guideStep": scene.guide_step,
        "revision": scene.segment.serial,
        "population": str(now.population),
        "populationWithoutMarks": str(population_without_marks(now)),
        "colours": {state: str(count) for state, count in now.populations.items()} if coloured else None,
        "bounds": box_json(now.bounds),
        "selection": box_json(scene.selection),
        "selectionParts": scene.selection and [*map(box_json, editing.selection_parts(now.space, scene.selection))],
        "isFloating": scene.floating is not None,
        "pasteMode": scene.floating and scene.floating.mode,
        "unknown": _cells_text(scene.unknown),
        "unknownBounds": box_json(scene.unknown_bounds),
        "world": _world(scene.world),
        "outcome": outcome and outcome_json(outcome),
        "name": now.name and now.name[:_MOST_TEXT],
        "author": now.author and now.author[:_MOST_TEXT],
        "comments": "\n".join(now.comments[:_MOST_TEXT])[:_MOST_TEXT],
        "machine": scene.machine and str(hash(scene.library_name)),
        "signals": _signals(scene),
        "game": game
        and {"turn": game.turn, "winner": game.winner, "moves": len(game.record), "maxMoves": game.max_moves},
        "opponent": scene.opponent and scene.opponent._asdict(),
    }


@lru_cache(maxsize=4)
def _cells_text(cells: frozenset[Point]) -> str:
    """Spell cells as `x,y x,y`. One text is much cheaper than a list to send with every frame."""
    return " ".join(",".join(decimals(cell)) for cell in cells)


def _signals(scene: Scene) -> list[Json]:
    if not (machine := scene.machine):
        return []
    values, places = scene.reading, machine.inputs | machine.outputs
    return [
        {"name": name, "at": at, "on": values[name], "input": name in machine.inputs, "settled": scene.is_settled(name)}
        for name, at in places.items()
    ]


def machine_json(machine: Machine) -> Json:
    """Describe the parts of a machine that do not change while it runs."""
    fields = {name: getattr(machine, name) for name in ("formula", "delay", "tick", "registers", "words")}
    return fields | {"gates": [gate._asdict() for gate in machine.gates]}


def outcome_json(outcome: Outcome) -> Json:
    return {
        "kind": outcome.kind,
        "since": None if outcome.since is None else str(outcome.since),
        "period": None if outcome.period is None else str(outcome.period),
        "shift": outcome.shift and decimals(outcome.shift),
    }


def _world(world: World) -> Json:
    rule = world.rule
    return world_json(world) | {
        "birth": sorted(rule.birth) if isinstance(rule, RULES_OF_COUNTS) else None,
        "survival": sorted(rule.survival) if isinstance(rule, RULES_OF_COUNTS) else None,
    }


class Record:
    """Describes the game record of a small board, and the births at its walls. It keeps the lines that it has made."""

    def __init__(self) -> None:
        self._lines: dict[int, tuple[Step, Json]] = {}  # by id(step); holding the step stops its id being reused

    def of(self, scene: Scene, is_at_rest: bool) -> Json:
        if not squares.covers(scene.world.space.board):
            return {"record": None, "births": None}
        if scene.game:
            moves = scene.game.record[-_RECORD_LINES:]
            lines = [
                self._line(move.step) | {"player": move.player, "action": move.action, "square": move.square}
                for move in moves
            ]
        else:
            lines = [self._line(step) for step in latest_steps(scene, _RECORD_LINES, is_at_rest)]
        births = scene.segment.wall_births(scene.now.generation)
        return {"record": lines, "births": births and {kind: at.tolist() for kind, at in births._asdict().items()}}

    def _line(self, step: Step) -> Json:
        if id(step) not in self._lines:
            named = step.population <= _MOST_SQUARES and chess.board_of(step.pattern)
            line: Json = {
                "generation": str(step.generation),
                "chips": str(step),
                "squares": chess.position(step.pattern) if named else None,
            }
            self._lines = dict(list(self._lines.items())[-2 * _RECORD_LINES :]) | {id(step): (step, line)}
        return self._lines[id(step)][1]
