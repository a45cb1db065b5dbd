"""Where a pattern comes from: a file, a name, a search's soup, standard input, text, or chance."""

import os
import re
import shlex
import sys
from dataclasses import replace
from typing import NamedTuple

from lifeplus import catalogue, formats
from lifeplus.base.errors import LifeError, Message, Term, note, notes_collected, quoted
from lifeplus.catalogue import soup_ids
from lifeplus.formats import apgcode
from lifeplus.objects.names import apgcodes_by_key, lookup_key, names
from lifeplus.pattern import Pattern
from lifeplus.position import Arrangement, Position, placed_in, soup_for, without_marks
from lifeplus.world import WorldChoice, parse_world
from lifeplus.world.rules.rule import Meaning, Rule
from lifeplus.world.space import parse_soup_size

_SOUP_SIDES = {2: 64, 3: 16}
_SQUARES = re.compile(r"[a-z]\d( +[a-z]\d)+")  # `r2 d2` is no oscillator


class RandomOptions(NamedTuple):
    """For `soup` and the random scenarios."""

    seed: int | None = None
    density: float | None = None
    size: str | None = None
    """The size of a soup, if it should not fill the board."""


class Source(NamedTuple):
    pattern: Arrangement
    description: str
    seed: int | None = None
    """The one that was used, if chance had a part."""


def load(source: str | os.PathLike[str], *, seed: int | None = None, rule: str | Rule | None = None) -> Pattern:
    """Read a file, or take a pattern or scenario by name, an object by apgcode or a soup by id.

    `seed` makes a random one repeatable. `rule` replaces the pattern's own, which then need not be one that can be
    played.
    """
    if not isinstance(source, str | os.PathLike):
        raise LifeError("load takes a path or a name, not {}", quoted(source))
    choice = WorldChoice.from_keywords(rule)
    if not isinstance(source, str):
        return _under(formats.read_file(source, choice.rule), choice)
    if found := _file(source, choice) or named(source, choice, RandomOptions(seed)):
        return _under(found.pattern, choice)
    if apgcode.is_code(source):
        return parse(source, rule=rule)
    if _format_of(source):
        raise LifeError("no such file or name: {}; to read it as a pattern, use lifeplus.parse", quoted(source))
    raise _not_found(source)


def parse(text: str | bytes, *, rule: str | Rule | None = None) -> Pattern:
    """Read a pattern in any format. The text is never taken for a path. `rule` is as for `load`."""
    choice = WorldChoice.from_keywords(rule)
    return _under(formats.parse(text, substitute=choice.rule), choice)


def _under(pattern: Arrangement, choice: WorldChoice) -> Pattern:
    return Pattern.of(placed_in(pattern, choice) if choice.rule else without_idle_marks(pattern))


def has_idle_marks(pattern: Arrangement) -> bool:
    """Whether the pattern is under a History or Super rule, and has no mark that can affect its live cells."""
    has_trails = pattern.rule is not None and Meaning.DEAD_MARK in pattern.rule.meanings
    return has_trails and without_marks(pattern) is not pattern


def without_idle_marks(pattern: Arrangement) -> Arrangement:
    """How a History or Super file opens when no rule is named: as its live cells, unless a mark affects them."""
    if not has_idle_marks(pattern):
        return pattern
    live = without_marks(pattern)
    note(
        "The file's rule only adds marks to {}, so its live cells were read without them. To keep the marks, name "
        "the rule: -r {}",
        live.rule,
        pattern.rule,
    )
    return live


def resolve(text: str, choice: WorldChoice, chance: RandomOptions) -> Source:
    """Whatever a person may type: `-`, an existing path, a name, or the pattern itself."""
    if text == "-":
        if sys.stdin is None:
            raise LifeError("standard input is closed")
        return Source(
            formats.read_stream(sys.stdin.buffer, Message("standard input"), choice.rule), Message("standard input")
        )
    if found := _file(text, choice) or named(text, choice, chance):
        return found
    if format := _format_of(text):
        return Source(formats.parse(text, substitute=choice.rule), format)
    raise _not_found(text)


def named(name: str, choice: WorldChoice, chance: RandomOptions) -> Source | None:
    if name.startswith(soup_ids.PREFIX):
        spec, number = soup_ids.parse_soup_id(name)
        return Source(spec.pattern(number), Message("Soup {} of the search with seed {}", number, quoted(spec.seed)))
    item = catalogue.find(name)
    seed = int.from_bytes(os.urandom(3)) if chance.seed is None else chance.seed
    if isinstance(item, catalogue.Entry):
        return Source(pattern_of(item), Message("{}, from the catalogue", Term(item.name, "catalogue", item.name, 0)))
    if item:
        used = seed if item.is_random else None
        return Source(
            item.pattern(seed, chance.density, choice),
            Message("the scenario {}", Term(item.name, "catalogue", item.name, 0)),
            used,
        )
    return _soup(choice, chance, seed) if name.lower() in ("soup", "суп") else _object(name)


def pattern_of(item: catalogue.Entry | catalogue.Scenario) -> Position:
    """The cells of an item of the catalogue. An entry that lists none is a machine, which is compiled."""
    if isinstance(item, catalogue.Scenario):
        return item.pattern()
    if item.cells is not None:
        return item.drawn(item.cells)
    from lifeplus.logic import machine

    return Position.of(machine(item.name).pattern())


def _object(name: str) -> Source | None:
    if _SQUARES.fullmatch(name) or not (code := apgcodes_by_key(not name.isascii()).get(lookup_key(name))):
        return None
    title = names()[code]
    entry = catalogue.find(title)
    pattern = pattern_of(entry) if entry else replace(formats.parse(code), name=title, world=parse_world("Life"))
    return Source(pattern, Term(title, "objects", code, 0))


def is_pattern_name(text: str) -> bool:
    return bool(catalogue.find(text) or _object(text))


def is_rule(text: str) -> bool:
    try:
        with notes_collected():
            return bool(WorldChoice.from_keywords(text).rule)
    except LifeError:
        return False


def _soup(choice: WorldChoice, chance: RandomOptions, seed: int) -> Source:
    world = choice.resolved()
    usual = [own or _SOUP_SIDES[world.rule.dimensions] for own in world.space.sizes]
    size = parse_soup_size(chance.size, world.rule.dimensions) if chance.size else usual
    density = 0.5 if chance.density is None else chance.density
    soup = soup_for(world.rule, size, density, seed)
    return Source(soup, Message("a soup of density {:g}", density), seed)


def _file(text: str, choice: WorldChoice) -> Source | None:
    """This asks `os.path`, since `Path` raises on text that is too long to be a path."""
    path = os.path.expanduser(text)
    if not os.path.exists(path) or os.path.isdir(path):
        return None
    return Source(formats.read_file(path, choice.rule), text)


def _format_of(text: str) -> str | None:
    """The name of the format, if the text is the pattern itself and not a path."""
    if apgcode.is_code(text):
        return Message("apgcode")
    return None if _looks_like_a_path(text) or os.path.isdir(text) else formats.recognised(text)


def _looks_like_a_path(text: str) -> bool:
    """RLE has dots too, and slashes in its header."""
    if "\n" in text:
        return False
    marks = r"\.[a-z]{2,5}3?$" if "$" in text or "!" in text else r"[/\\]|\.[A-Za-z][A-Za-z0-9]{0,5}$"
    return bool(re.search(marks, text))


def _not_found(text: str) -> LifeError:
    if os.path.isdir(text):
        return LifeError("{} is a folder, not a pattern file", quoted(text, 200))
    if kind := catalogue.kind_called(text):
        return LifeError(
            "{} is a kind of pattern; did you mean {}? 'lifeplus list patterns --kind {}' lists them all",
            quoted(text),
            catalogue.kinds()[kind][0].name,
            kind,
        )
    if text.isprintable() and is_rule(text):
        return LifeError("{} is a rule, not a pattern; try: lifeplus run soup -r {}", quoted(text), shlex.quote(text))
    if _looks_like_a_path(text):
        return LifeError("no such file: {}", quoted(text, 200))
    near = catalogue.nearest_name(text)
    advice = Message("did you mean {}?", near) if near else Message("see 'lifeplus list' for the names")
    return LifeError("no such file, name or pattern: {}; {}", quoted(text), advice)
