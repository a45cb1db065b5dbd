"""A byte for each cell, for rules that are too large for a circuit."""

from lifeplus.engines.bytes.engine import Bytes

__all__ = ["Bytes"]
