"""Engines store cells and step them. They know nothing of files or drawing, and nothing of any one rule."""

from lifeplus.engines.bytes.engine import Bytes
from lifeplus.engines.cuda import Cuda
from lifeplus.engines.dense.engine import Dense
from lifeplus.engines.engine import Engine, Forecast, Workload
from lifeplus.engines.hashlife.engine import HashLife
from lifeplus.engines.integers import Integers
from lifeplus.engines.sparse import Sparse
from lifeplus.engines.tiles.engine import Tiles

ENGINES: dict[str, type[Engine]] = {
    engine.name: engine for engine in (Sparse, Integers, Dense, Tiles, Bytes, HashLife, Cuda)
}

__all__ = ["ENGINES", "Bytes", "Dense", "Engine", "Forecast", "HashLife", "Integers", "Sparse", "Tiles", "Workload"]
