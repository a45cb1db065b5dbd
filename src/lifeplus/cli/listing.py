"""`lifeplus list`."""

from collections.abc import Callable, Iterator

from lifeplus.base.errors import LifeError, quoted
from lifeplus.catalogue import SCENARIOS, entries
from lifeplus.objects.names import names
from lifeplus.world.rules import NAMED_RULES
from lifeplus.world.rules.other_names import OTHER_NAMES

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
    for named in NAMED_RULES:
        yield named.name, str(named.rule), named.about
    for name, rule in OTHER_NAMES.items():
        yield name, rule, ""


def _objects() -> Iterator[Row]:
    for code, name in names().items():
        yield name, code.partition("_")[0], code


_USUAL: dict[str, Callable[[], Iterator[Row]]] = {"patterns": _patterns, "scenarios": _scenarios, "rules": _rules}
_LISTS = _USUAL | {"objects": _objects}


def print_lists(what: str | None) -> None:
    if what is not None and what not in _LISTS:
        raise LifeError(f"there are lists of {', '.join(_LISTS)}, but none of {quoted(what)}")
    sections = []
    for name in [what] if what else _USUAL:
        rows = list(_LISTS[name]())
        widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
        lines = [f"{first:{widths[0]}}  {second:{widths[1]}}  {about}".rstrip() for first, second, about in rows]
        sections.append("\n".join(lines if what else [name.capitalize(), *(f"  {line}" for line in lines)]))
    print("\n\n".join(sections))
