"""HashLife on several threads gives the cells of one, whatever happens during a jump."""

import signal
from random import Random

import pytest

import lifeplus as lp
from lifeplus.engines.hashlife import hash_store, table_memory

SOUP = lp.Pattern.random((96, 96), seed=4)


@pytest.fixture
def seen(monkeypatch):
    """Makes threads share even small jobs, in short turns. It lists the threads of each turn, and any collections."""
    seen, turn, collect = [], hash_store.HashStore._turn, hash_store.HashStore._collect
    monkeypatch.setattr(hash_store, "_WORK_WORTH_A_THREAD", 1)
    monkeypatch.setattr(hash_store, "_WORK_PER_TURN", 3000)
    monkeypatch.setattr(table_memory, "_ITEMS_WORTH_A_THREAD", 64)
    monkeypatch.setattr(table_memory, "_ITEMS_PER_RANGE", 64)
    monkeypatch.setattr(
        hash_store.HashStore, "_turn", lambda own, stores: seen.append(len(stores)) or turn(own, stores)
    )
    monkeypatch.setattr(hash_store.HashStore, "_collect", lambda *given: seen.append("collected") or collect(*given))
    yield seen
    lp.set_memory_limit(None)


def alone(rule, generations):
    universe = lp.Universe(SOUP, rule, engine="hashlife", threads=1)
    universe.step(generations)
    return universe.pattern


@pytest.mark.parametrize(
    ("rule", "generations", "limit"),
    [("Life", 5000, "4GB"), ("Life", 5000, "1MB"), ("345/2/4", 250, "500kB"), ("LifeHistory", 700, "3MB")],
)
@pytest.mark.parametrize("threads", [2, 7])
def test_with_collections_at_the_memory_limit(rule, generations, limit, threads, seen):
    expected = alone(rule, generations)
    lp.set_memory_limit(limit)
    universe = lp.Universe(SOUP, rule, engine="hashlife", threads=threads)
    universe.step(generations)
    lp.set_memory_limit(None)
    assert universe.pattern == expected
    assert threads in seen
    assert ("collected" in seen) == (limit != "4GB")


def test_in_a_volume(seen):
    soup = lp.Pattern.random((6, 6, 6), seed=1, colours=2)
    expected = lp.Universe(soup, "Orthogonal", colours=2, engine="dense")
    expected.step(45)
    lp.set_memory_limit("500kB")  # less than its blocks take, however the threads share them
    universe = lp.Universe(soup, "Orthogonal", colours=2, engine="hashlife", threads=3)
    universe.step(45)
    lp.set_memory_limit(None)
    assert (universe.pattern, 3 in seen, "collected" in seen) == (expected.pattern, True, True)


def test_no_square_is_ever_entered_twice(seen):
    universe = lp.Universe(SOUP, engine="hashlife", threads=4)
    universe.step(5000)
    store = universe._driver.engine._store
    for table, words in (store._nodes, 4), (store._leaves, 8):
        table.end_ranges()
        squares = [bytes(item[:words]) for item in table.items[: table.count] if item[:words].any()]
        assert len(set(squares)) == len(squares) > 5000


def test_with_ctrl_c_during_jumps(seen, monkeypatch):
    expected, random, take_turn = alone("Life", 5000), Random(1), hash_store.HashStore._take_turn

    def interrupted(own, store):
        if random.random() < 0.2:
            signal.raise_signal(signal.SIGINT)
        return take_turn(own, store)

    monkeypatch.setattr(hash_store.HashStore, "_take_turn", interrupted)
    lp.set_memory_limit("2MB")
    universe, stops = lp.Universe(SOUP, engine="hashlife", threads=3), {}
    while universe.generation < 5000:
        try:
            universe.step(5000 - universe.generation)
        except KeyboardInterrupt:
            stops[universe.generation] = universe.pattern
    monkeypatch.setattr(hash_store.HashStore, "_take_turn", take_turn)
    lp.set_memory_limit(None)
    assert universe.pattern == expected
    assert len(stops) > 3
    assert all(SOUP.advanced(generation) == pattern for generation, pattern in stops.items())


def test_a_generation_that_does_not_fit_leaves_the_last_one_whole(seen):
    universe = lp.Universe(SOUP, "Seeds", engine="hashlife", threads=4)
    lp.set_memory_limit("300kB")
    with pytest.raises(lp.MemoryLimitError):
        universe.step(10**4)
    lp.set_memory_limit(None)
    assert universe.pattern == SOUP.advanced(universe.generation, "Seeds") != SOUP
