"""The sparse engine: a list of live cells, stepped by NumPy and the circuit's interpreter."""

from lifeplus.engines.sparse.engine import Sparse
from lifeplus.engines.sparse.steppers import stepped

__all__ = ["Sparse", "stepped"]
