"""Soup search: playing many random starts, and counting what they leave."""

from lifeplus.search.cluster import Cluster, ClusterError
from lifeplus.search.coordinator import search
from lifeplus.search.database import Database, stored_rule
from lifeplus.search.findings import Findings
from lifeplus.search.options import MOST_SOUPS
from lifeplus.search.results import Census
from lifeplus.search.running import Search, census
from lifeplus.search.tally import Tally
from lifeplus.search.workers import Threads, Workers

__all__ = [
    "MOST_SOUPS",
    "Census",
    "Cluster",
    "ClusterError",
    "Database",
    "Findings",
    "Search",
    "Tally",
    "Threads",
    "Workers",
    "census",
    "search",
    "stored_rule",
]
