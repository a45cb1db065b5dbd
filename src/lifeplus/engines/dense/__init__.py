"""The dense engine: every cell of a box as a bit."""

from lifeplus.engines.dense.engine import Dense

__all__ = ["Dense"]
