"""`lifeplus identify`."""

import json
import shlex
from collections.abc import Iterator
from itertools import chain

from lifeplus.base.box import Point, format_size
from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.cli.exits import EXHAUSTED, MISTAKE, failed
from lifeplus.cli.layout import labelled
from lifeplus.cli.opening import SourceOptions
from lifeplus.cli.reports import identity, object_rows, opening
from lifeplus.cli.suggesting import with_names_joined
from lifeplus.identification import Report, Role, Stream, identify
from lifeplus.identification.words import object_in_words
from lifeplus.objects import name_of_object
from lifeplus.sources import RandomOptions, resolve
from lifeplus.world import Rule, WorldChoice

_FIELDS = "kind", "proved", "period", "shift", "speed", "lifespan", "apgcode", "name", "objects", "products"
_MOST_STREAMS = 12
_COMPASS: dict[Point, Message] = {
    (0, -1): Message("north"),
    (1, -1): Message("north-east"),
    (1, 0): Message("east"),
    (1, 1): Message("south-east"),
    (0, 1): Message("south"),
    (-1, 1): Message("south-west"),
    (-1, 0): Message("west"),
    (-1, -1): Message("north-west"),
}


def print_identities(
    texts: list[str], options: SourceOptions, seconds: float | None, ship: str | None, with_roles: bool, as_json: bool
) -> int:
    """Identify each source, and return the exit status. If one of several fails, the rest are still identified."""
    ship_to_fire = None if ship is None else resolve(ship, WorldChoice(), RandomOptions()).pattern
    status, gap = 0, ""
    for text in texts:
        try:
            source = options.source(text)
            report = identify(source.pattern, seconds=... if seconds is None else seconds, ship=ship_to_fire)
        except LifeError as error:
            if len(texts) == 1:
                raise
            cause = error.message if text in error.message else Message("{}: {}", quoted(text, 200), error)
            status = failed(cause, EXHAUSTED if isinstance(error, MemoryError) else MISTAKE)
            if as_json:
                print(json.dumps({"source": text, "error": str(error)}), flush=True)
            continue
        if as_json:
            fields = {"source": text, "world": str(source.pattern.world), **_json_fields(report, with_roles)}
            print(json.dumps(fields), flush=True)
            continue
        for line in chain([gap + opening(source)], _description(report), _roles(report) if with_roles else ()):
            print(line, flush=True)  # The figures and the roles can take long to find.
        gap = "\n"
    if len(texts) > 1 and (joined := with_names_joined(texts)) != texts:
        note("A name of several words needs quotation marks: lifeplus identify {}", shlex.join(joined))
    return status


def _json_fields(report: Report, with_roles: bool) -> dict[str, object]:
    return {
        "sentence": str(report),
        **{name: getattr(report, name) for name in _FIELDS},
        "outcome": report.outcome.as_json(),
        "statistics": report.statistics and report.statistics.as_json(),
        "synthesis": report.synthesis and report.synthesis.as_json(),
        "streams": [stream.as_json() for stream in report.streams],
        "purpose": report.purpose and _role_json(report.purpose),
        "roles": [*map(_role_json, report.roles)] if with_roles else None,
        "roles_complete": with_roles and report.roles_complete,
    }


def _description(report: Report) -> Iterator[str]:
    yield identity(report)
    if report.synthesis:
        yield labelled("Salvos", report.synthesis.salvos_phrase)
    if streams := report.streams:
        more = [Message("and {:,} more with --json", len(streams) - _MOST_STREAMS)] * (len(streams) > _MOST_STREAMS)
        yield labelled("Streams", *(_stream_text(report.rule, one) for one in streams[:_MOST_STREAMS]), *more)
    if report.apgcode:
        yield labelled("Apgcode", Message("{} ({})", report.apgcode, object_in_words(report.rule, report.apgcode)))
    if figures := report.statistics:
        least, most = figures.min_population, figures.max_population
        cells = Message("{:,}", least) if least == most else Message("{:,} to {:,}", least, most)
        yield labelled("Cells", Message("{}, in {}", cells, format_size(figures.box)))
        if figures.heat:
            shares = figures.volatility, figures.strict_volatility
            volatility = "" if figures.volatility is None else Message("; volatility {:.2f}, strict {:.2f}", *shares)
            yield labelled("Heat", Message("{:,g}{}; mod {:,}", round(figures.heat, 2), volatility, figures.mod))
        if figures.min_rule:
            yield labelled("Rules", Message("{} to {}", figures.min_rule, figures.max_rule))
    if (objects := report.objects) and objects != {report.apgcode: 1}:
        yield labelled("Objects", *object_rows(report.rule, objects))


def _stream_text(rule: Rule, stream: Stream) -> Message:
    ship = name_of_object(rule, stream.ship) or stream.ship
    figures = _heading(stream.direction), stream.lane, stream.period, stream.phase
    return Message("{} heading {} on lane {}, period {}, phase {}", ship, *figures)


def _heading(direction: Point) -> str:
    """Return a point of the compass, or in 3D the shift itself."""
    return _COMPASS.get(tuple((distance > 0) - (distance < 0) for distance in direction), str(direction))


def _roles(report: Report) -> Iterator[str]:
    """Describe every conduit, but only the first lane of an eater or a reflector."""
    yield from (_role_line(role, 0) for role in report.roles if role.kind == "conduit")
    for kind in "eater", "reflector":
        if roles := [role for role in report.roles if role.kind == kind]:
            yield _role_line(roles[0], len(roles) - 1)
    if not report.roles_complete:
        yield labelled("Role", Message("the limit was reached before every lane was tried (see --seconds)"))


def _role_json(role: Role) -> dict[str, object]:
    return vars(role) | {"collision": role.collision.to_text()}


def _role_line(role: Role, others: int) -> str:
    heading = _heading(role.direction)
    times = Message("recovers in {}", role.recovery)
    if role.repeat_time:
        times = Message("{}, repeat time {}", times, role.repeat_time)
    if role.kind == "conduit":
        conduit = Message("conduit {}{} of a Herschel facing {}; {}", role.orientation, role.delay, heading, times)
        return labelled("Role", conduit)
    kind = Message("eater" if role.kind == "eater" else "reflector")
    phase = Message(" in phase {}", role.phase) if role.phase else ""
    turn = "" if role.angle is None else Message(", turning it by {} degrees", role.angle)
    more = Message(" ({:,} more lanes or phases with --json)", others) if others else ""
    details = heading, role.lane, phase, turn, times, more
    return labelled("Role", Message("{} of a ship heading {} on lane {}{}{}; {}{}", kind, *details))
