"""HashLife, and the macrocell files that hold its patterns."""

import gzip

import pytest
from hypothesis import given, settings

import lifeplus as lp
from lifeplus.engines.hashlife import hash_store, table_memory
from lifeplus.formats import compressed
from lifeplus.simulation import Simulation
from tests.support.games import GLIDER, cells_of, game_of_a_fixed_rule, random_cells, randoms, universe_of


@pytest.fixture
def collections(monkeypatch):
    calls, collect = [], hash_store.HashStore._collect
    monkeypatch.setattr(hash_store.HashStore, "_collect", lambda *arguments: calls.append(collect(*arguments)))
    return calls


def test_constant_collection_and_interruption_change_nothing(collections, monkeypatch):
    monkeypatch.setattr(hash_store, "_WORK_PER_TURN", 20)
    monkeypatch.setattr(table_memory, "_LEAST_BITS", 5)
    monkeypatch.setattr(hash_store.HashStore, "_bytes", lambda _: 1 << 40)  # it may grow only when it must
    monkeypatch.setattr(hash_store.memory, "fits", lambda _: True)
    monkeypatch.setattr(
        hash_store.HashStore, "_collected_in_this_jump", property(lambda _: False, lambda *_: None), False
    )

    @settings(max_examples=12)
    @given(randoms)
    def check(random):
        game = game_of_a_fixed_rule(random, edges=[None])
        cells, generations = random_cells(random, game), random.randint(20, 45)
        universe = universe_of(game, cells, engine="hashlife")
        universe.step(generations)
        listed = universe_of(game, cells, engine="sparse")
        listed.step(generations)
        assert cells_of(universe.pattern) == cells_of(listed.pattern)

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


def test_batches_do_not_repeat_work_and_progress_rises_during_a_jump(monkeypatch):
    monkeypatch.setattr(hash_store, "_WORK_PER_TURN", 200)
    engine = lp.Universe(lp.Pattern.random((96, 96), seed=4), engine="hashlife", threads=1)._driver.engine
    results, progress = 0, []
    while engine.generation < 1024:
        engine.advance(1024 - engine.generation)
        results += engine._store.results_in_last_turn
        progress.append(engine.progress)
    assert results < 1.05 * engine._store._nodes.count
    assert progress == sorted(progress)
    assert len({generation for generation in progress if 512 < generation < 1024}) > 10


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
