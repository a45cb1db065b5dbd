"""What can be checked of the GPU's code with neither a device nor the emulator."""

import re
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings

from lifeplus.compiler import circuit_for
from lifeplus.compiler.circuit import Op
from lifeplus.compiler.cuda import step_source
from lifeplus.compiler.lookups import lookup_count, lookups_for
from lifeplus.engines.cuda.cells import readings_source
from lifeplus.engines.cuda.device import COMPILER_OPTIONS, whole_source
from lifeplus.engines.engine import circuit_of
from lifeplus.world import parse_world
from lifeplus.world.rules import LIFE
from lifeplus.world.space import Edge
from tests.support.games import random_cells, random_game, randoms, universe_of
from tests.support.programs import missing


@pytest.mark.slow
@settings(max_examples=30)
@given(randoms)
def test_three_input_gates_equal_the_oracle(random):
    kind = random.choice([{}, {"colours": [2, 4]}, {"states": [3, 6]}])
    game = random_game(random, random.choice([2, 2, 3]), ["wrap", "absorb", "reflect"], wide=False, **kind)
    cells = random_cells(random, game)
    universe = universe_of(game, cells)
    states, outputs = universe.pattern.to_array().T, circuit_of(universe.world, lookup_count).outputs
    lookups, places = lookups_for(outputs), np.indices(game.size)

    @cache
    def value(node):
        """Over the board and a rim of one cell."""
        if node in lookups:
            a, b, c, *_ = *map(value, lookups[node].inputs), 0, 0, 0
            return lookups[node].table >> (4 * a + 2 * b + c) & np.pad(np.ones_like(states), 1, "edge")
        if node.op is Op.SHIFT:
            return np.roll(value(node.operands[0]), -node.sign, node.index)
        if node.op is Op.WALL:
            return np.pad(places[node.index] == (1 if node.sign < 0 else game.size[node.index] - 2), 1).astype(int)
        return np.pad(states >> node.index & 1, 1, "wrap" if game.edge == "wrap" else "constant").astype(int)

    after = sum(value(node) << plane for plane, node in enumerate(outputs))[(slice(1, -1),) * states.ndim]
    found = {tuple(place - np.array(game.size) // 2): after[*place] for place in np.argwhere(after)}
    assert found == game.step(cells)[0], game


def test_life_takes_ten_three_input_gates():
    assert lookup_count(circuit_for(LIFE, (), lookup_count).outputs) == 10


def assembled(source):
    """What NVRTC says as it makes machine code for an H100."""
    try:
        from cuda.bindings import nvrtc
    except ImportError:
        missing("NVRTC")
    _, program = nvrtc.nvrtcCreateProgram(whole_source(source).encode(), b"lifeplus.cu", 0, [], [])
    options = [option.encode() for option in (*COMPILER_OPTIONS, "-arch=sm_90", "--ptxas-options=-v")]
    (failure,) = nvrtc.nvrtcCompileProgram(program, len(options), options)
    log = b" " * nvrtc.nvrtcGetProgramLogSize(program)[1]
    nvrtc.nvrtcGetProgramLog(program, log)
    assert not failure, log.decode()
    assert b"warning" not in log
    return log.decode()


@pytest.mark.parametrize(
    "world", ["B3/S23:T9,9", "B3/S2-i34q:P9,9", "345/2/4:T9,9", "4555:T9,9,9", "Orthogonal:R4,4,4"]
)
def test_nvrtc_keeps_the_generations_in_registers(world):
    world = parse_world(world)
    log = assembled(step_source(circuit_of(world, lookup_count), world.space.edge is Edge.WRAP).text)
    assert re.findall(r"(\d+) bytes stack frame", log) == ["0"] * 3


def test_nvrtc_compiles_the_readings():
    assert "'fingerprint' for 'sm_90'" in assembled(readings_source())
