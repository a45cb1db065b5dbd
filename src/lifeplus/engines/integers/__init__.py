"""The integers engine, which holds a small box of cells as Python integers.

A step costs microseconds, and there is no compiled code to load.
"""

from lifeplus.engines.integers.engine import Integers

__all__ = ["Integers"]
