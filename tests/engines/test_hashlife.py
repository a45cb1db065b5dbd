"""HashLife, trees of more cells than could be listed, and macrocell."""

import gzip
import operator

import numpy as np
import pytest
from hypothesis import given, settings

import lifeplus as lp
from lifeplus.base.box import Box
from lifeplus.engines.hashlife import hash_store
from lifeplus.formats import compressed
from lifeplus.render import views
from lifeplus.simulation import Simulation
from lifeplus.storage import CellList, TileSet, Tree, density, trees
from lifeplus.world import parse_world
from tests.support.games import GLIDER, cells_of, pattern_of, random_cells, random_game, randoms, universe_of


def as_tree(pattern):
    return lp.Pattern(trees.tree_of(pattern.storage), pattern.frame)


def blocks(level):
    """A block in every 8x8 square of a square of that level."""
    return lp.parse("[M2]\n**$**$\n" + "".join(f"{k} {k - 3} {k - 3} {k - 3} {k - 3}\n" for k in range(4, level + 1)))


@pytest.fixture
def collections(monkeypatch):
    calls, collect = [], hash_store.HashStore._collect
    monkeypatch.setattr(hash_store.HashStore, "_collect", lambda *arguments: calls.append(collect(*arguments)))
    return calls


def test_constant_collection_and_interruption_change_nothing(collections, monkeypatch):
    monkeypatch.setattr(hash_store, "_WORK_PER_TURN", 20)
    monkeypatch.setattr(hash_store.HashStore, "_bytes", lambda _: 1 << 40)  # it may grow only when it must
    monkeypatch.setattr(hash_store.memory, "fits", lambda _: True)
    monkeypatch.setattr(
        hash_store.HashStore, "_collected_in_this_jump", property(lambda _: False, lambda *_: None), False
    )

    @settings(max_examples=12)
    @given(randoms)
    def check(random):
        game = random_game(random, edges=[None])
        cells, generations = random_cells(random, game), random.randint(20, 45)
        universe = universe_of(game, cells, engine="hashlife")
        universe.step(generations)
        assert cells_of(universe.pattern) == game.after(cells, generations)

    check()
    assert len(collections) >= 5


def test_a_tight_limit_is_slower_but_right(collections):
    free, tight = (lp.Universe(lp.load("acorn"), engine=engine) for engine in ("tiles", "hashlife"))
    free.step(6000)
    lp.set_memory_limit("200kB")
    tight.step(6000)
    lp.set_memory_limit(None)
    assert tight.pattern == free.pattern
    assert len(collections) > 10


@pytest.mark.parametrize(("limit", "larger"), [("120kB", "150kB"), ("480kB", "570kB")])
def test_a_larger_limit_does_not_stop_a_game_sooner(limit, larger):
    def last_generation(limit):
        lp.set_memory_limit(limit)
        universe = lp.Universe(soup, "Seeds", engine="hashlife", threads=1)
        with pytest.raises(lp.MemoryLimitError):
            universe.step(3000)
        lp.set_memory_limit(None)
        assert universe.pattern == soup.advanced(universe.generation, "Seeds")
        return universe.generation

    soup = lp.Pattern.random((96, 96), seed=4)
    assert last_generation(larger) >= last_generation(limit) > 100


def test_a_gun_at_ten_to_the_thirty(command):
    result = command("run", "gosper-glider-gun", "-g", "3e30", "--json", "-o", "far.mc.gz").json
    assert (result["engine"], result["population"]) == ("hashlife", 36 + 5 * 10**29)
    assert (lp.load("far.mc.gz").generation, lp.load("far.mc.gz").population) == (3 * 10**30, result["population"])
    refused = command("convert", "far.mc.gz", "far.rle")
    assert (refused.status, "too many to list" in refused.err) == (2, True)


@pytest.mark.parametrize("generations", [4 * 10**40, 4 * 3**200])
def test_coordinates_beyond_64_bits_are_exact(generations):
    universe = lp.Universe(lp.parse(GLIDER))
    universe.step(generations + 1)
    once = lp.Universe(lp.parse(GLIDER))
    once.step()
    assert (
        universe.pattern
        == once.pattern.shifted(generations // 4, generations // 4)
        == lp.parse(universe.pattern.to_text())
    )
    with pytest.raises(lp.LifeError, match="cannot be listed"):
        universe.pattern.cells()


def test_auto_jumps_on_a_board_once_it_has_seen_a_repeat():
    universe = lp.Universe(lp.parse(GLIDER), size="8x6")
    start = universe.pattern
    universe.step(96 * 10**30)
    assert universe.pattern == start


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


def test_a_fractal_at_a_far_generation_is_counted_saved_and_stepped_on(tmp_path):
    twins = lp.Universe(lp.load("fractal-twins"), size="unbounded")
    twins.step(2**40 - 1)
    near = lp.Universe(lp.load("fractal-twins"), size="unbounded", engine="dense")
    near.step(63)
    assert twins.bounds == near.bounds.grown(2**40 - 64)
    assert twins.population > 10**30
    twins.pattern.save(tmp_path / "far.mc3")
    again = lp.load(tmp_path / "far.mc3")
    assert (again, again.world, again.generation) == (twins.pattern, twins.world, twins.generation)
    assert again.advanced(1).population == near.pattern.advanced(1).population


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[M3] lifeplus=2\n1 1 0 0 0 0 0 0 0\n", "newer lifeplus"),
        ("[M3] lifeplus=1\n1 1 0 0 0\n", "line 2: .* is not a level and eight numbers"),
        ("[M3] lifeplus=1\n1 1 0 0 0 0 0 0 0\n2 1 0 0 0 0 0 0 2\n", "does not come before it"),
    ],
)
def test_a_bad_octree_file_is_refused(text, cause):
    with pytest.raises(lp.FormatError, match=cause):
        lp.parse(text)


@pytest.mark.parametrize(("name", "format"), [("fractal-pinwheel", "mc3"), ("acorn", "mc")])
def test_a_tree_that_has_lost_its_last_line_is_refused(name, format):
    lines = lp.load(name).advanced(7).to_text(format).splitlines()
    with pytest.raises(lp.FormatError, match="cut off"):
        lp.parse("\n".join(lines[:-1]))


def test_a_timeline_has_a_root_for_each_frame():
    assert lp.parse("[M2]\n#FRAMES 2 0 2^1\n*$\n4 1 0 0 0\n#FRAME 0 2\n4 1 1 0 0\n#FRAME 1 3\n").population == 2


def test_a_vast_fractal_is_refused_an_apgcode_at_once(monkeypatch):
    vast = lp.load("fractal-twins").advanced(4095, size="unbounded")
    monkeypatch.delattr(Simulation, "run")
    with pytest.raises(lp.FormatError, match="apgcode"):
        vast.apgcode()


def test_an_octree_file_is_centred_and_in_reading_order():
    assert cells_of(lp.parse("[M3] lifeplus=1\n1 0 1 0 0 0 0 2 0\n")) == {(0, -1, -1): 1, (-1, 0, 0): 2}


@pytest.mark.parametrize("level", [1, 3, 4, 5, 9, 30])
def test_a_tree_counts_blocks_as_its_list_does(level):
    soup = lp.Pattern.random((200, 90), seed=1).shifted(-64, -32)
    tree = trees.reframed(trees.tree_of(soup.storage), (-(1 << 30),) * 2, 31)
    grid = density.grid_over(soup.bounds, level)
    assert isinstance(tree, Tree)
    assert tree.block_counts(grid, level).tolist() == soup.storage.block_counts(grid, level).tolist()


def test_macrocell_places_its_root_as_golly_does():
    assert cells_of(lp.parse("[M2]\n$$$$$$$*$\n4 0 1 0 0\n")) == {(0, 0): 1}
    assert cells_of(lp.parse("[M2]\n#R /2/3\n1 0 2 0 1\n")) == {(0, 0): 2, (0, 1): 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("[M2]\n*$\n4 1 2 0 0\n", "line 3: square 2 is made of square 2"),
        ("[M2]\n*$\n5 1 0 0 0\n", "line 3: a square of level 5 is made of one of level 3"),
        ("[M2]\n999999999 0 0 0 0\n", "outside the limits of 1 to 4000"),
        ("[M2]\n*********$\n", "line 2"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "cut off"),
        (gzip.compress(b"bo$2bo$3o!", mtime=0)[:-6], "gzip file is cut off"),
        (gzip.compress(b"b" * (9 << 20) + b"!", mtime=0), "unpacks to more than"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_files_are_refused(data, cause, monkeypatch):
    monkeypatch.setattr(compressed, "MAX_UNPACKED_BYTES", 8 << 20)
    with pytest.raises(lp.FormatError, match=cause):
        lp.parse(data)
