"""`lifeplus identify`."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain

from lifeplus.base.box import format_size
from lifeplus.cli.layout import columns, labelled
from lifeplus.cli.reports import opening
from lifeplus.identification import Report, Role, identify
from lifeplus.objects import name_of_object
from lifeplus.sources import RandomOptions, Source, resolve
from lifeplus.world import WorldChoice

_FIELDS = "kind", "proved", "period", "shift", "speed", "lifespan", "apgcode", "name", "objects", "products"
_COMPASS = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


def print_identity(source: Source, seconds: float | None, ship: str | None, with_roles: bool, as_json: bool) -> None:
    ship_to_fire = None if ship is None else resolve(ship, WorldChoice(), RandomOptions()).pattern
    report = identify(source.pattern, seconds=... if seconds is None else seconds, ship=ship_to_fire)
    if as_json:
        print(json.dumps({"world": str(source.pattern.world), **_json_fields(report, with_roles)}))
    else:
        for line in chain([opening(source)], _description(report), _roles(report) if with_roles else ()):
            print(line, flush=True)  # The figures and the roles can take long to find.


def _json_fields(report: Report, with_roles: bool) -> dict[str, object]:
    return {
        "sentence": str(report),
        **{name: getattr(report, name) for name in _FIELDS},
        "outcome": asdict(report.outcome),
        "statistics": report.statistics and report.statistics.as_json(),
        "purpose": report.purpose and _role_json(report.purpose),
        "roles": [*map(_role_json, report.roles)] if with_roles else None,
        "roles_complete": with_roles and report.roles_complete,
    }


def _description(report: Report) -> Iterator[str]:
    yield labelled("It is", str(report))
    if report.apgcode:
        yield labelled("Apgcode", report.apgcode)
    if figures := report.statistics:
        cells = " to ".join(f"{count:,}" for count in sorted({figures.min_population, figures.max_population}))
        yield labelled("Cells", f"{cells}, in {format_size(figures.box)}")
        if figures.heat:
            volatility, strict = figures.volatility, figures.strict_volatility
            shares = "" if volatility is None else f"; volatility {volatility:.2f}, strict {strict:.2f}"
            yield labelled("Heat", f"{round(figures.heat, 2):,g}{shares}; mod {figures.mod:,}")
        if figures.min_rule:
            yield labelled("Rules", f"{figures.min_rule} to {figures.max_rule}")
    if (objects := report.objects) and objects != {report.apgcode: 1}:
        rows = [(f"{count:,}", name_of_object(report.rule, code) or "", code) for code, count in objects.items()]
        yield labelled("Objects", *columns(rows, right_aligned=1))


def _roles(report: Report) -> Iterator[str]:
    """Describe every conduit, but only the first lane of an eater or a reflector."""
    yield from (_role_line(role, 0) for role in report.roles if role.kind == "conduit")
    for kind in "eater", "reflector":
        if roles := [role for role in report.roles if role.kind == kind]:
            yield _role_line(roles[0], len(roles) - 1)
    if not report.roles_complete:
        yield labelled("Role", "the limit was reached before every lane was tried (see --seconds)")


def _role_json(role: Role) -> dict[str, object]:
    return vars(role) | {"collision": role.collision.to_text()}


def _role_line(role: Role, others: int) -> str:
    x, y = ((distance > 0) - (distance < 0) for distance in role.direction)
    heading = "-".join(_COMPASS[part] for part in ((0, y), (x, 0)) if any(part))
    times = f"recovers in {role.recovery}" + (f", repeat time {role.repeat_time}" if role.repeat_time else "")
    if role.kind == "conduit":
        return labelled("Role", f"conduit {role.orientation}{role.delay} of a Herschel facing {heading}; {times}")
    turn = "" if role.angle is None else f", turning it by {role.angle} degrees"
    phase = f" in phase {role.phase}" if role.phase else ""
    more = f" ({others:,} more lanes or phases with --json)" if others else ""
    return labelled("Role", f"{role.kind} of a ship heading {heading} on lane {role.lane}{phase}{turn}; {times}{more}")
