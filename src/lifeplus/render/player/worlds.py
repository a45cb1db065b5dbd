"""The JSON that describes a world to the player: its tiles, edges and compiled rule. See `web/player/js/types.js`."""

import math
import zlib
from base64 import b64encode
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifeplus.base.box import Point
from lifeplus.base.errors import LifeError, Message
from lifeplus.compiler import wasm
from lifeplus.compiler.step import has_circuit
from lifeplus.compiler.tree_lookup import lookup_table
from lifeplus.engines.engine import circuit_of
from lifeplus.formats.metadata import EXTENSION_VERSION, extension_keys, tagged_lines
from lifeplus.position import Arrangement
from lifeplus.render.describing import Json, wording, world_json
from lifeplus.world import Space, World
from lifeplus.world.rules import NAMED_RULES, name_of
from lifeplus.world.rules.stepping import DecisionTree

MOST_BITS = 1 << 28
"""The most bits in the tiles of one generation. Under a decision tree, each cell counts as a byte."""
FARTHEST = {2: 10**9, 3: 10**6}
"""How far a cell may be from the origin, in 2D and 3D. A tile's key must fit in one JavaScript number."""
LONGEST_JOINED_SIDE = 1 << 14
_MOST_TREE_ENTRIES = 1 << 22
_WORD = 32
_OPEN_SIDES = {2: (64, 64), 3: (32, 16, 16)}
_BOARD_SIDES = {2: (256, 256), 3: (64, 32, 32)}
_MOST_BYTES_UNPACKED = 8000  # a smaller program is not compressed, so that the player can start without a wait


def refusal(cause: Message) -> LifeError:
    return LifeError("a page cannot play this: {}", cause)


class Tiling(NamedTuple):
    """How the player cuts a world into tiles."""

    sides: Point
    origin: Point
    """The corner of one tile. On a board it is one cell before the first cell, which leaves room for the halo."""
    most_tiles: int

    @classmethod
    def of(cls, world: World) -> "Tiling":
        rule, dimensions = world.rule, world.space.dimensions
        is_circuit = has_circuit(rule)
        largest = (_BOARD_SIDES if is_circuit else _OPEN_SIDES)[dimensions]
        sides = list(_OPEN_SIDES[dimensions])
        origin = [-side // 2 for side in sides]
        for axis, (first, last) in world.space.limits.items():
            span = last - first + 3
            sides[axis], origin[axis] = _divided_up(span, _divided_up(span, largest[axis])), first - 1
        sides[0] = _WORD * _divided_up(sides[0], _WORD)
        bits = math.prod(sides) * (rule.planes if is_circuit else 8)
        return cls(tuple(sides), tuple(origin), min(MOST_BITS // bits, 1 << 16))


def _divided_up(whole: int, part: int) -> int:
    return -(-whole // part)


def check_world(world: World) -> None:
    rule, space = world.rule, world.space
    if not has_circuit(rule):
        if not isinstance(tree := rule.stepping, DecisionTree):
            raise refusal(
                Message("the rule {} steps by {}, and has no circuit or decision tree", rule, tree.description)
            )
        if rule.reach > 1 or tree.entries > _MOST_TREE_ENTRIES:
            raise refusal(Message("the decision tree of {} is too large", rule))
    longest = LONGEST_JOINED_SIDE if space.joined_edges else 2 * FARTHEST[space.dimensions]
    if any(side and side > longest for side in space.sizes):
        raise refusal(Message("a side of this board is over the limit of {:,} cells", longest))
    if rule.stepping.fills_space:
        tiling, spans = Tiling.of(world), space.board.grown(1).size if space.board else None
        if not spans or math.prod(map(_divided_up, spans, tiling.sides)) > tiling.most_tiles:
            raise refusal(
                Message(
                    "the rule gives birth in empty space, so it needs a board of a few thousand cells a side or less"
                )
            )


def world_data(world: World) -> Json:
    rule, space, tiling = world.rule, world.space, Tiling.of(world)
    named = (wording(one.name, one.name, one.about) for one in NAMED_RULES if one.name == name_of(rule))
    return {
        "world": world_json(world),
        "rules": list(named),
        "sides": tiling.sides,
        "origin": tiling.origin,
        "mostTiles": tiling.most_tiles,
        "farthest": FARTHEST[space.dimensions],
        "planes": rule.planes,
        "strobes": rule.strobes,
        "fillsSpace": rule.stepping.fills_space,
        "liveStates": None if rule.unmarked is rule else [k for k in range(rule.states) if rule.meanings[k].is_live],
        "halo": list(_halo_lines(space)) if space.joined_edges else None,
        "rle": _rle_parts(world),
    } | _compiled_rule(world, tiling)


def _compiled_rule(world: World, tiling: Tiling) -> Json:
    if has_circuit(world.rule):
        width, height, *depth = tiling.sides
        column = 4 * _divided_up((height + 2) * (depth[0] + 2 if depth else 1), 4)
        kernel = wasm.kernel_for(
            circuit_of(world), wasm.WindowLayout(height + 2, column, (width // _WORD + 2) * column)
        )
        return _program(kernel.module) | {"kernel": {key: getattr(kernel, key) for key in ("results", "walls", "free")}}
    tree = world.rule.stepping
    assert isinstance(tree, DecisionTree)
    differences = np.diff(lookup_table(tree).astype(np.int64), prepend=0).astype("<i4")
    return _program(differences.view(np.uint8).reshape(-1, 4).T.tobytes()) | {"offsets": tree.offsets}


def _program(data: bytes) -> Json:
    is_deflated = len(data) > _MOST_BYTES_UNPACKED
    return {"program": b64encode(zlib.compress(data, 9) if is_deflated else data).decode(), "isDeflated": is_deflated}


def _halo_lines(space: Space) -> Iterator[list[int]]:
    """Yield the ghost cells round the board, in straight lines whose source cells also lie in a straight line."""
    assert space.board
    width, height = space.board.size
    rows = [[(x, y) for x in range(-1, width + 1)] for y in (-1, height)]
    columns = [[(x, y) for y in range(height)] for x in (-1, width)]
    for side in rows + columns:
        ghosts = np.add(side, space.board.min)
        pairs = np.hstack([ghosts, space.wrapped(ghosts)])
        steps = np.diff(pairs, axis=0, append=pairs[-1:])
        starts = [0, *(np.flatnonzero(np.diff(steps, axis=0).any(axis=1)) + 1).tolist()]
        for start, stop in zip(starts, [*starts[1:], len(pairs)], strict=True):
            yield [stop - start, *pairs[start].tolist(), *steps[start].tolist()]


def _rle_parts(world: World) -> Json:
    """Return what the player's RLE needs besides cells: keys for the first line, the rule, and the rule's file."""
    rule = world.rule
    if rule.dimensions == 2:
        return {"keys": extension_keys(world), "rule": str(world), "before": [], "after": rule.definition or ""}
    keys = [f"lifeplus={EXTENSION_VERSION}", f"world={world}"]
    before = tagged_lines(Arrangement(Arrangement.from_cells([]).storage, world=world))
    return {"keys": keys, "rule": rule.golly_3d or str(rule), "before": before, "after": ""}
