"""The ways in which an object can run into a reaction, held to playing every place."""

from itertools import product

import numpy as np
import pytest

import lifeplus as lp
from lifeplus.analysis.collisions.encounters import Course
from lifeplus.objects import periodic_object

SIDE, GENERATIONS = 44, 9


def board_of(points, offset=(0, 0)):
    board = np.zeros((SIDE, SIDE), np.uint8)
    board[*(points + offset + SIDE // 2).T[::-1]] = 1
    return board


@pytest.mark.parametrize("name", ["glider", "eater-1", "blinker"])
def test_every_first_contact_is_listed(name):
    source = lp.parse("b2o$2o$bo!").advanced(0)
    other = periodic_object(source.rule, lp.load(name).storage.listed())
    game = [source.advanced(generation) for generation in range(GENERATIONS + 1)]
    starts = [(x, y, age) for x, y, age in product(range(-13, 12), range(-13, 12), range(other.period))]
    boards = np.array([board_of(source.cells()) | board_of(other.at(age).points, (x, y)) for x, y, age in starts])
    expected = {}
    for generation in range(GENERATIONS):
        boards, own = lp.step(boards), board_of(game[generation + 1].cells())
        for (x, y, age), board in zip(starts, boards, strict=True):
            if (board != own + board_of(other.at(age + generation + 1).points, (x, y))).any():
                expected.setdefault((x, y, age), generation)
    offsets, ages, contacts = Course(source.world, [one.storage.listed() for one in game[:-1]]).first_contacts(other)
    assert dict(zip(zip(*offsets.T.tolist(), ages.tolist(), strict=True), contacts.tolist(), strict=True)) == expected
