"""Searches for a pattern that does what is asked. Each function returns `Findings`, with a `status` and `patterns`.

Each kind of search is a module whose job derives from `FindJob` in `job.py`.
"""

from lifeplus.find.catalysts import catalyst
from lifeplus.find.findings import Findings, Result
from lifeplus.find.syntheses import synthesis

__all__ = ["Findings", "Result", "catalyst", "synthesis"]
