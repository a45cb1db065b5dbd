"""The sparse engine, which holds a list of cells and steps it with NumPy. It has no compiled code to load."""

from lifeplus.engines.sparse.engine import Sparse
from lifeplus.engines.sparse.steppers import stepped

__all__ = ["Sparse", "stepped"]
