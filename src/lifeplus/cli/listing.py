"""`lifeplus list`."""

from collections.abc import Callable, Iterator

from lifeplus.base.errors import LifeError, quoted
from lifeplus.catalogue import SCENARIOS, entries
from lifeplus.cli.layout import columns
from lifeplus.objects.names import names
from lifeplus.world.rules import NAMED_RULES
from lifeplus.world.rules.named import OTHER_NAMES

Row = tuple[str, str, str]


def _patterns() -> Iterator[Row]:
    for entry in entries():
        credit = ", ".join(str(part) for part in (entry.discoverer, entry.year) if part)
        yield (
            entry.name,
            entry.group if entry.rule == "Life" else entry.rule.partition(":")[0],
            entry.about + (f" ({credit})" if credit else ""),
        )


def _scenarios() -> Iterator[Row]:
    for scenario in SCENARIOS:
        menu = "one colour" if scenario.colours == 1 else "two colours"
        place = scenario.world.space.size_text if scenario.number is None else f"{menu} {scenario.number}"
        yield scenario.name, place, scenario.about + (f" ({scenario.squares})" if scenario.squares else "")


def _rules() -> Iterator[Row]:
    yield from ((named.name, str(named.rule), named.about) for named in NAMED_RULES)
    yield from ((name, rule, "") for name, rule in OTHER_NAMES.items())


def _objects() -> Iterator[Row]:
    return ((name, code.partition("_")[0], code) for code, name in names().items())


_USUAL: dict[str, Callable[[], Iterator[Row]]] = {"patterns": _patterns, "scenarios": _scenarios, "rules": _rules}
_LISTS = _USUAL | {"objects": _objects}


def print_lists(what: str | None) -> None:
    if what is None:
        print("\n\n".join("\n  ".join([name.capitalize(), *columns([*rows()])]) for name, rows in _USUAL.items()))
    elif what in _LISTS:
        print(*columns([*_LISTS[what]()]), sep="\n")
    else:
        raise LifeError("there are lists of {}, but none of {}", ", ".join(_LISTS), quoted(what))
