"""`lp.step` on arrays, and the batch of boards beneath it."""

import signal
import threading
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.engines.board_batch import BoardBatch
from lifeplus.world import parse_world
from tests.support import family_oracle
from tests.support.games import FIXED_RULES, random_game, rule_text

COUNT = BoardBatch.count + 3  # one whole batch, and part of another


def soups(shape, top=1, seed=0):
    random = np.random.default_rng(seed)
    return (random.integers(1, top + 1, shape) * (random.random(shape) < 0.4)).astype(np.uint8)


def cells_on(board):
    corner = np.array(board.shape) // 2
    return {tuple((index - corner)[::-1].tolist()): int(board[tuple(index)]) for index in np.argwhere(board)}


@pytest.mark.parametrize("edge", ["wrap", "absorb", "reflect"])
@pytest.mark.parametrize(("dimensions", "number"), [*product([2], range(6)), *product([3], [0, 2, 4])])
def test_batches_follow_the_oracle(dimensions, number, edge):
    random = Random(f"{dimensions} {number} {edge}")
    for seed in range(3):
        game = replace(random_game(random, dimensions, [edge], wide=False), **FIXED_RULES[dimensions][number])
        boards = soups((COUNT, *game.size[::-1]), max(game.colours, game.states - 1), seed)
        generations = random.randint(1, 3)
        later = lp.step(boards, generations, f"{rule_text(game)}:colours={game.colours}", edge)
        for k in 0, random.randrange(COUNT), COUNT - 1:
            assert cells_on(later[k]) == game.after(cells_on(boards[k]), generations), game


def literally(boards, birth, survival, offsets, edge):
    padded = np.pad(boards, [(0, 0), (2, 2), (2, 2)], "wrap" if edge == "wrap" else "constant")
    count = sum(np.roll(padded, (-y, -x), (1, 2)) for x, y in offsets)[:, 2:-2, 2:-2]
    return np.where(boards, np.isin(count, survival), np.isin(count, birth)).astype(np.uint8)


MOORE, RANGE_2 = family_oracle.MOORE, [*product(range(-2, 3), repeat=2)]


@pytest.mark.parametrize("edge", ["wrap", "absorb"])
@pytest.mark.parametrize(
    ("rule", "birth", "survival", "offsets", "count"),
    [
        ("B3/S23", [3], [2, 3], MOORE, 2 * COUNT),
        ("B3/S23", [3], [2, 3], MOORE, 1),
        ("B2/S34H", [2], [3, 4], family_oracle.RINGS["hexagonal"], COUNT),
        ("B013/S23", [0, 1, 3], [2, 3], MOORE, COUNT),
        ("B013/S23", [0, 1, 3], [2, 3], MOORE, 1),
        ("B025/S138", [0, 2, 5], [1, 3, 8], MOORE, COUNT),
        ("R2,C0,M1,S8..12,B7..9,NM", range(7, 10), range(8, 13), RANGE_2, 2),
        ("R2,C0,M1,S8..12,B0..7,NM", range(8), range(8, 13), RANGE_2, 2),
    ],
)
def test_every_board_and_generation_is_the_live_cells(rule, birth, survival, offsets, count, edge):
    expected = [soups((count, 11, 19))]
    for _ in range(4):
        expected.append(literally(expected[-1], birth, survival, offsets, edge))
    assert np.array_equal(lp.step(expected[0], 4, rule, edge, history=True), expected)
    for generations in 0, 3, 4:
        assert np.array_equal(lp.step(expected[0], generations, rule, edge), expected[generations])


@pytest.mark.parametrize(
    ("rule", "top"),
    [
        ("B3/S23:K6*,6", 1),
        ("B3/S23:T6+2,6", 1),
        ("B3/S23:S6", 1),
        ("B3/S23:P6,6", 1),
        ("B2n3/S23-q:T6,6", 1),
        ("LifeHistory:T6,6", 6),
        ("WireWorld:T6,6", 3),
    ],
)
def test_other_rules_and_edges_agree_with_a_universe(rule, top):
    boards = soups((20, 6, 6), top)
    expected = [lp.Pattern.from_array(board).advanced(3, rule).to_array() for board in boards]
    assert np.array_equal(lp.step(boards, 3, rule), expected)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, ">i4", np.int64, np.float16, np.float64])
def test_the_type_and_shape_are_kept_and_the_input_is_unchanged(dtype):
    cells = soups((2, COUNT, 5, 8))
    boards = cells.astype(dtype).swapaxes(2, 3)
    boards.flags.writeable = False
    later = lp.step(boards, 2)
    assert (later.dtype, later.shape) == (boards.dtype, boards.shape)
    assert np.array_equal(later, lp.step(cells, 2).swapaxes(2, 3))
    assert np.array_equal(boards, cells.swapaxes(2, 3))


def test_lists_empty_batches_and_far_generations():
    blinker = [[0] * 5, [0] * 5, [0, 1, 1, 1, 0], [0] * 5, [0] * 5]
    assert np.array_equal(lp.step([blinker] * 2, 10**20 + 1), [np.transpose(blinker)] * 2)
    assert lp.step(np.zeros((0, 4, 4)), 2, history=True).shape == (3, 0, 4, 4)


def test_threads_give_the_same_boards_and_pass_errors_on():
    boards = soups((3 * COUNT, 16, 16))
    assert np.array_equal(lp.step(boards, 100, threads=3), lp.step(boards, 100, threads=1))
    boards[COUNT, 0, 0] = 7
    with pytest.raises(lp.LifeError, match="state 7"):
        lp.step(boards, 100, threads=3)


@pytest.mark.parametrize(
    ("boards", "options", "words"),
    [
        ([0, 1], {}, r"last 2 axes .* shape \(2,\)"),
        (np.zeros((4, 4)), {"rule": "4555"}, "last 3 axes"),
        (np.zeros((4, 0)), {}, "last 2 axes"),
        ([[0, 1], [0]], {}, "one length"),
        ([["a", "b"]], {}, "whole numbers"),
        (np.full((50, 4, 4), 0.5), {}, "whole numbers"),
        (np.full((50, 4, 4), np.nan), {}, "whole numbers"),
        (np.full((50, 4, 4), 256), {}, "whole numbers"),
        (np.full((50, 4, 4), -1), {}, "whole numbers"),
        (np.full((50, 4, 4), 2), {"generations": 0}, "state 2, and B3/S23 has none above 1"),
        (np.zeros((4, 4), bool), {"rule": "Brian's Brain"}, "array of bool cannot hold"),
        (np.zeros((4, 4)), {"generations": -1}, "0 or more"),
        (np.zeros((4, 4)), {"edge": "mirror"}, "wrap, absorb or reflect"),
        (np.zeros((4, 4)), {"threads": 0}, "threads"),
        (np.zeros((4, 4)), {"rule": "B3/S23:T8,8"}, "names a 8x8 board"),
        (np.zeros((4, 4)), {"rule": "R5,C0,M1,S34..58,B34..45,NM"}, "at least"),
        (np.zeros((4, 4)), {"rule": "B03/S238History"}, "both marks and birth on 0"),
        (np.zeros((4, 4)), {"generations": 10**15, "history": True}, "memory"),
    ],
)
def test_bad_input_is_refused(boards, options, words):
    with pytest.raises(lp.LifeError, match=words):
        lp.step(boards, **options)


def test_ctrl_c_stops_every_thread(monkeypatch):
    calls, interrupted, advance = [], threading.Event(), BoardBatch.advance

    def slowly(batch, most):
        if threading.current_thread() is threading.main_thread():
            interrupted.set()
            signal.raise_signal(signal.SIGINT)
        interrupted.wait()
        calls.append(most)
        return advance(batch, 1)

    monkeypatch.setattr(BoardBatch, "advance", slowly)
    monkeypatch.setattr(BoardBatch, "store", lambda *_: pytest.fail("a batch was played to its end"))
    with pytest.raises(KeyboardInterrupt):
        lp.step(soups((COUNT, 16, 16)), 100_000, threads=2)
    assert len(calls) < 100_000


def test_a_search_can_read_and_write_the_bits_of_all_boards():
    batch = BoardBatch(parse_world("B3/S23:P7,5"))
    boards = soups(batch.shape)
    batch.load(boards)
    batch.bits[0, 2, 1:4] = 255
    boards[:, 2, 1:4] = 1
    batch.step(3)
    assert np.array_equal(np.moveaxis(batch.flags(batch.bits[0]), -1, 0), lp.step(boards, 3, edge="absorb"))
