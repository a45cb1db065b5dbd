"""The compiler turns a rule into one Boolean circuit over bit planes.

Each back end prints that circuit as code for one target, and knows nothing about rules.
"""

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.step import circuit_for

__all__ = ["Circuit", "circuit_for"]
