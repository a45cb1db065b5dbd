"""Patterns and scenarios by name."""

import difflib
import re

from lifeplus.catalogue.entries import Entry, entries
from lifeplus.catalogue.scenarios import SCENARIOS, Scenario

__all__ = ["SCENARIOS", "Entry", "Scenario", "entries", "find", "nearest_name"]


def _key(name: str) -> str:
    return re.sub(r"[-\s_]", "", name.casefold())


def _by_key() -> dict[str, Entry | Scenario]:
    everything: list[Entry | Scenario] = [*entries(), *SCENARIOS]
    return {_key(item.name): item for item in everything}


def find(name: str) -> Entry | Scenario | None:
    """Case, blanks and hyphens do not matter."""
    return _by_key().get(_key(name))


def nearest_name(name: str) -> str | None:
    known, key = _by_key(), _key(name[:100])
    near = difflib.get_close_matches(key, known, n=1, cutoff=0.7) or [k for k in known if len(key) > 3 and key in k]
    return known[near[0]].name if near else None
