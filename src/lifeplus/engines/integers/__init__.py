"""The integers engine: a small box of cells as Python's integers. A step costs microseconds, with nothing to load."""

from lifeplus.engines.integers.engine import Integers

__all__ = ["Integers"]
