"""The tiles engine: the unbounded plane as square tiles of bits, which sleep while nothing around them changes."""

from lifeplus.engines.tiles.engine import Tiles

__all__ = ["Tiles"]
