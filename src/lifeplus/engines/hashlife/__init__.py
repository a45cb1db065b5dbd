"""The hashlife engine: the plane as a tree of shared squares, each of which remembers what it becomes."""

from lifeplus.engines.hashlife.engine import HashLife

__all__ = ["HashLife"]
