"""The catalogue as a static site: an index by class, and for each pattern a picture and a page that plays it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from lifeplus import web
from lifeplus.base.errors import LifeError, Message, quoted
from lifeplus.catalogue import SCENARIOS, Entry, Scenario, entries
from lifeplus.catalogue.shelves import SHELVES
from lifeplus.formats.files import PathLike, as_path, check_writable, file_errors, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.logic import Machine, machine
from lifeplus.render import pictures
from lifeplus.render.describing import Json, wording
from lifeplus.render.palette import DARK
from lifeplus.render.player.contents import PlayerOptions
from lifeplus.render.player.pages import contents_of, script
from lifeplus.simulation import Simulation
from lifeplus.sources import pattern_of

Item = Entry | Scenario

_CARD_SIDE = 168
_MOST_BITS = 8
"""A machine with more bits of output than this has a label for each word, and not for each bit."""


def write_gallery(folder: PathLike) -> int:
    """Return the number of patterns. Files of the same names and kinds are replaced, and others are left."""
    root = as_path(folder)
    if root.exists() and not root.is_dir():
        raise LifeError("cannot write a gallery in {}: it is not a folder", quoted(root, 200))
    with file_errors(Message("make the folder"), quoted(root, 200)):
        root.mkdir(parents=True, exist_ok=True)
    items: list[Item] = [*entries(), *SCENARIOS]
    for name, kind, _ in _files(items):
        check_writable(root / name, kind)
    for name, kind, make in _files(items):
        with replacing(root / name, kind) as stream:
            stream.write(contents.encode() if isinstance(contents := make(), str) else contents)
    return len(items)


def _files(items: list[Item]) -> Iterator[tuple[str, FileKind, Callable[[], str | bytes]]]:
    """Yield each file's name and kind, and a function that makes its contents."""
    yield "player.js", FileKind.SCRIPT, script
    yield "gallery.css", FileKind.STYLE, partial(web.rendered, "gallery/gallery.css", picture_background=DARK.field)
    for item in items:
        yield f"{item.name}.html", FileKind.PAGE, partial(_page_of, item)
        yield f"{item.name}.png", FileKind.PICTURE, partial(_picture_of, item)
    cards = [_described(item) for item in items]
    yield "index.html", FileKind.PAGE, partial(web.rendered, "gallery/index.html", shelves=SHELVES, items=cards)


def _picture_of(item: Item) -> bytes:
    simulation = Simulation(pattern_of(item))
    simulation.step(item.best_generation)
    return pictures.png(simulation.position, side=_CARD_SIDE)


def _described(item: Item) -> Json:
    credit = ", ".join(map(str, filter(None, (item.discoverer, item.year)))) if isinstance(item, Entry) else ""
    return wording(item.name, item.title, item.about) | {"group": item.group, "credit": credit}


def _page_of(item: Item) -> str:
    design = machine(item.name) if item.group == "logic" else None
    pattern = replace(pattern_of(item), comments=(item.about,))  # the player knows an item by its name and description
    try:
        contents = contents_of(pattern, _options_for(design) if design else PlayerOptions())
    except LifeError:
        contents = None
    return web.rendered("gallery/pattern.html", item=_described(item), contents=contents, machine=design)


def _options_for(design: Machine) -> PlayerOptions:
    """Play a large machine fast. Label its inputs with their values, and its outputs."""
    bits, reading = design.inputs | design.outputs, design.read(design.pattern())
    places = bits | {word: bits[names[len(names) // 2]] for word, names in design.words.items()}
    inputs = design.numbers({name: reading[name] for name in design.inputs})
    outputs = {name: reading[name] for name in design.outputs}
    labels = {f"{name} = {value}": places[name] for name, value in inputs.items()}
    labels |= {name: places[name] for name in (outputs if len(outputs) <= _MOST_BITS else design.numbers(outputs))}
    return PlayerOptions(speed=60 if design.delay < 1000 else 4000, labels=labels)
