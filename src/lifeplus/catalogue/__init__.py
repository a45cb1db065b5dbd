"""Patterns and scenarios by name."""

import difflib

from lifeplus.catalogue.entries import Entry, entries
from lifeplus.catalogue.scenarios import SCENARIOS, Scenario
from lifeplus.objects.names import apgcodes_by_key, lookup_key, names

__all__ = ["SCENARIOS", "Entry", "Scenario", "entries", "find", "nearest_name"]


def _by_key() -> dict[str, Entry | Scenario]:
    everything: list[Entry | Scenario] = [*entries(), *SCENARIOS]
    aliases = {lookup_key(alias): entry for entry in entries() for alias in (entry.title, *entry.aliases)}
    return aliases | {lookup_key(item.name): item for item in everything}


def find(name: str) -> Entry | Scenario | None:
    """The entry or scenario of that name. Case, blanks and hyphens do not matter."""
    return _by_key().get(lookup_key(name))


def nearest_name(name: str) -> str | None:
    """The known name that a mistyped one most resembles, if any is close."""
    objects = {key: names()[code] for key, code in apgcodes_by_key().items()}
    known = {key: item.name for key, item in _by_key().items()}
    known, key = objects | known, lookup_key(name[:100])
    near = difflib.get_close_matches(key, known, n=1, cutoff=0.7) or [k for k in known if len(key) > 3 and key in k]
    return known[near[0]] if near else None
