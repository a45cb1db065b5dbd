"""When cells come back."""

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.objects.recurrence import divisors, recurrences
from lifeplus.storage import CellList

GLIDER, BLINKER = lp.parse("bo$2bo$3o!"), lp.parse("3o!")


def cells(pattern):
    return CellList(pattern.cells(), pattern.states())


def generations(pattern, delays):
    return ((delay, cells(pattern.advanced(delay))) for delay in delays)


def test_a_glider_comes_back_every_four_generations():
    assert list(recurrences(cells(GLIDER), generations(GLIDER, range(1, 10)))) == [(4, (1, 1)), (8, (2, 2))]


def test_only_the_given_shifts_are_tried():
    assert not list(recurrences(cells(GLIDER), generations(GLIDER, [4]), lambda *_: [(0, 0), (1, 0)]))


def test_other_cells_count_only_within_the_window():
    game = BLINKER | GLIDER.shifted(9, 9)

    def found(**keywords):
        return list(recurrences(cells(BLINKER), generations(game, [1, 2]), lambda *_: [(0, 0)], **keywords))

    assert found() == found(window=Box((-2, -2), (20, 20))) == []
    assert found(window=Box((-2, -2), (4, 4))) == found(among_others=True) == [(2, (0, 0))]


def test_divisors():
    assert [divisors(number) for number in (1, 7, 36)] == [[1], [1, 7], [1, 2, 3, 4, 6, 9, 12, 18, 36]]
