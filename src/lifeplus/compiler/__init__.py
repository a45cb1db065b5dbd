"""A rule becomes one Boolean circuit over bit planes. Back ends print that circuit; none knows any rule."""

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.step import circuit_for

__all__ = ["Circuit", "circuit_for"]
