"""Trees and tiles behave as lists of the same cells do, and trees hold more cells than could be listed."""

import operator

import numpy as np
import pytest
from hypothesis import given, settings

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.render import views
from lifeplus.storage import CellList, TileSet, Tree, density, trees
from lifeplus.world import parse_world
from tests.support.games import cells_of, pattern_of, randoms


def as_tree(pattern):
    return lp.Pattern(trees.tree_of(pattern.storage), pattern.frame)


def blocks(level):
    """A block in every 8x8 square of a square of that level."""
    return lp.parse("[M2]\n**$**$\n" + "".join(f"{k} {k - 3} {k - 3} {k - 3} {k - 3}\n" for k in range(4, level + 1)))


def test_a_huge_pattern_is_counted_viewed_edited_and_saved():
    field = blocks(40)
    assert field.population == 4**38
    corner = field.bounds.min
    edited = (field - lp.parse("2o$2o!").shifted(corner)) | lp.parse("3o!").shifted(2**39 + 20, 0)
    assert edited.population == 4**38 - 1
    assert edited.to_array((corner, (corner[0] + 9, corner[1]))).tolist() == [[0] * 8 + [1, 1]]
    assert lp.parse(edited.rotated().to_text("mc")) == edited.rotated() != edited
    assert views.shades(field, density.grid_over(field.bounds, 35), 35)[:32, :32].min() == views.SHADES - 1
    universe = lp.Universe(edited)
    assert (universe.run().period, universe.population) == (2, 4**38 - 1)
    with pytest.raises(lp.LifeError, match="too many to list"):
        field.cells()


def as_tiles(pattern):
    there = (pattern.population, *[0] * (pattern.dimensions - 1))
    return lp.Pattern(TileSet.of(pattern.storage.shifted(tuple(-at for at in there)), 3).shifted(there))


@pytest.mark.parametrize("stored", [as_tree, as_tiles])
@pytest.mark.parametrize(("dimensions", "rule", "format"), [(2, "/2/9", "mc"), (3, "D3:B4/S5/C9", "mc3")])
@settings(max_examples=40)
@given(randoms)
def test_trees_and_tiles_behave_as_their_lists_do(stored, dimensions, rule, format, random):
    def scattered():
        spread, corner = random.choice([5, 40, 5000]), [random.randint(-70, 70) for _ in range(dimensions)]
        points = [tuple(at + random.randrange(spread) for at in corner) for _ in range(random.randrange(60))]
        return pattern_of({point: random.choice([1, 1, top]) for point in points}, dimensions)

    top, pivot = random.choice([1, 5]), random.choice("z" if dimensions == 2 else "xyz")
    a, b = scattered(), scattered()
    box = [sorted(random.randint(-80, 120) for _ in range(2)) for _ in range(dimensions)]
    for change in (
        *(lambda p, q, join=join: join(p, q) for join in (operator.or_, operator.and_, operator.sub, operator.xor)),
        lambda p, _: p.cropped(list(zip(*box, strict=True))),
        lambda p, _: p.rotated(3, pivot).flipped("y").rotated(),
        lambda p, _: lp.parse(lp.Pattern(p.storage, world=parse_world(rule)).to_text(format)),
    ):
        tree, listed = change(stored(a), stored(b)), change(a, b)
        assert (cells_of(tree), tree.bounds, hash(tree)) == (cells_of(listed), listed.bounds, hash(listed))
    assert (cells_of(stored(a)), stored(a).populations, hash(stored(a))) == (cells_of(a), a.populations, hash(a))
    assert cells_of(change(a, b)) == cells_of(a)


@pytest.mark.parametrize("level", [1, 2, 3, 4, 7])
def test_an_octree_shows_from_afar_as_its_list_does(level):
    soup = lp.Pattern.random((70, 40, 50), density=0.001, seed=1, colours=4)
    box = Box.at((-128, 0, 0), (256, max(32, 1 << level), 128))
    listed, tree = CellList(*soup.storage.listed()), trees.reframed(trees.tree_of(soup.storage), (-256,) * 3, 9)
    expected = np.zeros([(side - 1 >> level) + 1 for side in box.size[::-1]], int)
    for (x, y, z), state in cells_of(soup).items():
        if y <= box.max[1]:
            place = z >> level, y >> level, x + 128 >> level
            expected[place] = max(expected[place], state)
    for cells in soup.storage, listed, tree:
        assert cells.top_states(box, level).tolist() == expected.tolist()


@pytest.mark.parametrize("level", [1, 3, 4, 5, 9, 30])
def test_a_tree_counts_blocks_as_its_list_does(level):
    soup = lp.Pattern.random((200, 90), seed=1).shifted(-64, -32)
    tree = trees.reframed(trees.tree_of(soup.storage), (-(1 << 30),) * 2, 31)
    grid = density.grid_over(soup.bounds, level)
    assert isinstance(tree, Tree)
    assert tree.block_counts(grid, level).tolist() == soup.storage.block_counts(grid, level).tolist()
