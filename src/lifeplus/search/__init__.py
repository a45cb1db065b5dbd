"""Soup search: playing many random starts, and counting what they leave."""

from lifeplus.search.coordinator import MOST_SOUPS, search
from lifeplus.search.crews import Cluster, Crew, Threads
from lifeplus.search.database import Database
from lifeplus.search.findings import Findings
from lifeplus.search.tally import Tally

__all__ = ["MOST_SOUPS", "Cluster", "Crew", "Database", "Findings", "Tally", "Threads", "search"]
