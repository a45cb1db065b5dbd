"""`lifeplus identify`."""

import json
from dataclasses import asdict

from lifeplus.cli import reports
from lifeplus.cli.statistics import statistics_lines
from lifeplus.identification import Role, identify
from lifeplus.objects import name_of_object
from lifeplus.sources import RandomOptions, Source, resolve
from lifeplus.universe import Universe
from lifeplus.world import WorldChoice

_FIELDS = "kind", "proved", "period", "shift", "speed", "lifespan", "apgcode", "name", "objects", "products"
_COMPASS = {(0, -1): "north", (1, 0): "east", (0, 1): "south", (-1, 0): "west"}


def print_identity(source: Source, seconds: float | None, ship: str | None, with_roles: bool, as_json: bool) -> None:
    ship_to_fire = None if ship is None else resolve(ship, WorldChoice(), RandomOptions()).pattern
    report = identify(source.pattern, seconds=... if seconds is None else seconds, ship=ship_to_fire)
    if as_json:
        fields = {name: getattr(report, name) for name in _FIELDS}
        lanes = [*map(_role_json, report.roles)] if with_roles else None
        more = {
            "outcome": asdict(report.outcome),
            "statistics": report.statistics and report.statistics.as_json(),
            "purpose": report.purpose and _role_json(report.purpose),
            "roles": lanes,
            "roles_complete": with_roles and report.roles_complete,
        }
        print(json.dumps({"world": str(source.pattern.world), "sentence": str(report), **fields, **more}))
        return
    print(reports.opening(Universe(source.pattern), source), reports.line("It is", str(report)), sep="\n", flush=True)
    if report.apgcode:
        print(reports.line("Apgcode", report.apgcode))
    if report.statistics:
        print(*statistics_lines(report.statistics), sep="\n", flush=True)
    if report.objects and report.objects != {report.apgcode: 1}:
        for k, (code, count) in enumerate(report.objects.items()):
            print(
                reports.line(
                    "" if k else "Objects", f"{count:>6,}  {name_of_object(report.rule, code) or '':<23}{code}"
                )
            )
    for role in report.roles if with_roles else ():
        if role.kind == "conduit":
            print(reports.line("Role", _role_text(role, 0)))
    for kind in ("eater", "reflector") if with_roles else ():
        if roles := [role for role in report.roles if role.kind == kind]:
            print(reports.line("Role", _role_text(roles[0], len(roles) - 1)))
    if with_roles and not report.roles_complete:
        print(reports.line("Role", "the limit was reached before every lane was tried (see --seconds)"))


def _role_json(role: Role) -> dict[str, object]:
    return vars(role) | {"collision": role.collision.to_text()}


def _role_text(role: Role, others: int) -> str:
    x, y = ((distance > 0) - (distance < 0) for distance in role.direction)
    heading = "-".join(_COMPASS[part] for part in ((0, y), (x, 0)) if any(part))
    times = f"recovers in {role.recovery}" + (f", repeat time {role.repeat_time}" if role.repeat_time else "")
    if role.kind == "conduit":
        return f"conduit {role.orientation}{role.delay} of a Herschel facing {heading}; {times}"
    turn = "" if role.angle is None else f", turning it by {role.angle} degrees"
    phase = f" in phase {role.phase}" * bool(role.phase)
    more = f" ({others:,} more lanes or phases with --json)" * bool(others)
    return f"{role.kind} of a ship heading {heading} on lane {role.lane}{phase}{turn}; {times}{more}"
