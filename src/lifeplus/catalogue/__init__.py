"""Patterns and scenarios by name."""

import difflib

from lifeplus.base.errors import Term
from lifeplus.base.russian import russian_names, translations
from lifeplus.catalogue.entries import Entry, entries
from lifeplus.catalogue.scenarios import SCENARIOS, Scenario
from lifeplus.catalogue.shelves import SHELVES
from lifeplus.objects.names import apgcodes_by_key, lookup_key, names

__all__ = ["SCENARIOS", "Entry", "Scenario", "entries", "find", "kind_called", "kinds", "nearest_name"]


def _by_key(with_russian: bool) -> dict[str, Entry | Scenario]:
    everything: list[Entry | Scenario] = [*entries(), *SCENARIOS]
    aliases = {lookup_key(alias): entry for entry in entries() for alias in (entry.title, *entry.aliases)}
    russian = {lookup_key(name): item for item in everything if with_russian for name in russian_names(item.name)}
    return russian | aliases | {lookup_key(item.name): item for item in everything}


def find(name: str) -> Entry | Scenario | None:
    """Return the entry or scenario of that English or Russian name. Case, blanks and hyphens do not matter."""
    return _by_key(not name.isascii()).get(lookup_key(name))


def nearest_name(name: str) -> str | None:
    """Return the known name that a mistyped one most resembles, if any is close."""
    is_russian, key = not name.isascii(), lookup_key(name[:100])
    known = {key: Term(names()[code], "objects", code, 0) for key, code in apgcodes_by_key(is_russian).items()}
    known |= {key: Term(item.name, "catalogue", item.name, 0) for key, item in _by_key(is_russian).items()}
    near = difflib.get_close_matches(key, known, n=1, cutoff=0.7) or [k for k in known if len(key) > 3 and key in k]
    return known[near[0]] if near else None


def kinds() -> dict[str, list[Entry]]:
    """Return the entries of each kind. An entry can be of several, as an eater is also a still life."""
    found: dict[str, list[Entry]] = {}
    for entry in entries():
        for kind in dict.fromkeys(filter(None, (entry.kind, entry.role, entry.group))):
            found.setdefault(kind, []).append(entry)
    return found


def kind_called(text: str) -> str | None:
    """Return the key of `kinds` that a word such as `gun`, `Guns`, `ship` or `ружьё` stands for."""
    words = {"ship": "spaceship", "3d": "solid"}
    for kind in kinds():
        words |= dict.fromkeys([kind, translations()["kinds"][kind], *SHELVES.get(kind, {}).values()], kind)
    by_key, key = {lookup_key(word): kind for word, kind in words.items()}, lookup_key(text)
    return by_key.get(key) or by_key.get(key.removesuffix("s"))
