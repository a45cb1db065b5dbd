"""`lifeplus list`."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from lifeplus.base.errors import LifeError, Message, Term, quoted
from lifeplus.base.language import localised
from lifeplus.catalogue import SCENARIOS, Entry, entries, kind_called, kinds
from lifeplus.cli.layout import columns
from lifeplus.objects.names import names
from lifeplus.world.rules import NAMED_RULES
from lifeplus.world.rules.named import OTHER_NAMES

Row = tuple[str, ...]


def _row(name: str, kind: str, about: str, detail: str = "") -> Row:
    """The second column holds the Russian name, and so is left out in English."""
    about = Term(about, "catalogue", name, 1)
    return name, Term("", "catalogue", name, 0), kind, Message("{} ({})", about, detail) if detail else about


def _patterns(chosen: Iterable[Entry]) -> Iterator[Row]:
    for entry in chosen:
        kind = Term(entry.group, "kinds", entry.group) if entry.rule == "Life" else _short(entry.rule)
        credit = ", ".join(str(part) for part in (entry.discoverer, entry.year) if part)
        yield _row(entry.name, kind, entry.about, credit)


def _short(rule: str) -> str:
    """Leave out the board, or shorten the rule if it is a long 3D spelling."""
    return "3D" if rule.startswith("D3:") else rule.partition(":")[0]


def _scenarios() -> Iterator[Row]:
    for scenario in SCENARIOS:
        menu = Message("one colour {}" if scenario.colours == 1 else "two colours {}", scenario.number)
        place = scenario.world.space.size_text if scenario.number is None else menu
        yield _row(scenario.name, place, scenario.about, scenario.squares)


def _rules() -> Iterator[Row]:
    yield from (_row(named.name, str(named.rule), named.about) for named in NAMED_RULES)
    yield from ((name, "", rule, "") for name, rule in OTHER_NAMES.items())


def _objects() -> Iterator[Row]:
    return ((name, Term("", "objects", code, 0), code.partition("_")[0], code) for code, name in names().items())


def print_lists(what: str | None, kind: str | None) -> None:
    lists = {"patterns": _patterns(entries()), "scenarios": _scenarios(), "rules": _rules(), "objects": _objects()}
    if what is not None and what not in lists:
        raise _no_such_list(what, lists)
    if kind is not None:
        if what not in (None, "patterns"):
            raise LifeError("--kind goes with the list of patterns")
        if not (known := kind_called(kind)):
            raise LifeError("the kind must be one of {}, not {}", ", ".join(sorted(kinds())), quoted(kind))
        print(*columns([*_patterns(kinds()[known])]), sep="\n")
    elif what is not None:
        print(*columns([*lists[what]]), sep="\n")
    else:
        titles = Message("Patterns"), Message("Scenarios"), Message("Rules")
        print("\n\n".join("\n  ".join([localised(title), *columns([*lists[title.lower()]])]) for title in titles))


def _no_such_list(what: str, lists: Iterable[str]) -> LifeError:
    error = LifeError("there are lists of {}, but none of {}", ", ".join(lists), quoted(what))
    meant = [f"patterns --kind {kind}"] if (kind := kind_called(what)) else get_close_matches(what, lists)
    return LifeError("{}; {}", error, Message("did you mean: {}", f"lifeplus list {meant[0]}")) if meant else error
