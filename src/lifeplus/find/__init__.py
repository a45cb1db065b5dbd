"""Searches for a pattern that does what is asked. Each function returns `Findings`, with a `status` and `patterns`.

Each kind of search is a module whose job derives from `FindJob` in `job.py`.
"""

from lifeplus.find.catalysts import catalyst
from lifeplus.find.findings import Findings, Result
from lifeplus.find.known import ALIVE, STABLE, UNKNOWN
from lifeplus.find.parents import parent
from lifeplus.find.periodic import oscillator
from lifeplus.find.rules.job import rule
from lifeplus.find.ships import ship
from lifeplus.find.syntheses import synthesis

__all__ = [
    "ALIVE",
    "STABLE",
    "UNKNOWN",
    "Findings",
    "Result",
    "catalyst",
    "oscillator",
    "parent",
    "rule",
    "ship",
    "synthesis",
]
