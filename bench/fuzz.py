"""Feeds damaged input to everything that reads any. Only LifeError may come out, and soon.

    python -m bench.fuzz MINUTES [TARGET...]     so long for each target
    python -m bench.fuzz --case TARGET SEED      one case again, with its traceback

It needs POSIX timers and limits.
"""

import base64
import gzip
import io
import json
import re
import resource
import signal
import sys
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from inspect import signature
from pathlib import Path
from random import Random
from typing import get_args

import numpy as np

import lifeplus as lp
from lifeplus import sources
from lifeplus.base.errors import notes_collected
from lifeplus.base.quantities import parse_bytes, parse_count
from lifeplus.lab.server import guide
from lifeplus.lab.server.commands import COMMANDS, Tab
from lifeplus.lab.server.finding.questions import Question
from lifeplus.lab.server.frames import frame
from lifeplus.lab.server.status import Record, status
from lifeplus.lab.workbench import Scene, Workbench, active_game, documents, editing
from lifeplus.world import WorldChoice, parse_world
from lifeplus.world.space import parse_size

_SECONDS_FOR_A_CASE = 4
_MEMORY_LIMIT, _ADDRESS_SPACE = "64MB", 3 << 30

Case = Iterator[tuple[object, Callable[[], object]]]
"""Steps: some input, and the work to try on it."""

FILES = [
    "#CXRLE Pos=1,2 Gen=3\n#N Glider\n#O Guy\n#C Très petit\nx = 3, y = 3, rule = B36/S23:T9,9\nbo$2bo$\n3o!\n",
    "Look!\n```rle\n#r 23/3\nx = 3, y = 2 2bo$#C a\n3o!\n```\n",
    "x = 4, y = 3, rule = B36/S23History\nBCD$2BE$3AB!\n",
    "x = 3, y = 1, rule = 345/2/200\npA2sC!",
    "2bo$3o!",
    "A post\n!Name: a\n.O.\nO.O\n",
    "white: Bb2 black: Cc3",
    "b2 c2, d2",
    "3D version=1 size=4 pos=1,2,1 gen=2 world=D3:B1/S-:colours=2:R4,4,4\nx=1 y=1 z=2 rule=3D/1F\nB/A!",
    "3D version=1 size=30 pos=1,2,0\n#C a\nx=2 y=2 z=2 rule=3D4,5/5\n2o$o/o!",
    "3D version=1 size=30 pos=1,2,0 world=B3/S23\nx=2 y=2 z=1\n2o$o!",
    "#Life 1.05\n#D Name: Glider\n#R 23/36\n#P 0 0\n.*\n2.*\n#P 1 2\n**\n",
    "#Life 1.06\n#R B36/S23\n1 0\n2 1\n0 -2\n",
    "#MCell 4.20\n#GAME Generations\n#RULE 23/36/30\n#BOARD 9x9\n#WRAP 1\n#D Name: a\n#L .A$..aB$\n#L 3A\n",
    "[M2] (x)\n#R B36/S23\n#G 7\n#N Glider\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n5 3 0 0 3\n6 4 4 0 4\n",
    "[M2]\n#R 345/2/4\n1 0 1 2 3\n2 1 0 1 0\n3 2 2 0 0\n",
    "[M2]\n*$\n" + "".join(f"{level} {level - 3} 0 0 {level - 3}\n" for level in range(4, 70)),
    "#B a\n#P 0 0\n**\n#E\n#R 1 2\n3 4\n#I :a 5 0\n",
    "Rule: HighLife\n\n> ```\n> .O.\n> ..O\n> OOO\n> ```\nor [code]bo$2bo$3o![/code] in B3/S23",
    *("! A glider\n.O\n2.O\n3O\n", " #\n  #\n###", "0,1,0\n0,0,1\n1,1,1", "[[0, 1, 1],\n [1.0, 1, 0]]", '[".O", "OO"]'),
    "gen = 3, x = 3, y = 3; rule: 12/34/4 [[ PASTE o! 5 5 ]]\nAC$3A$2.A!\nThanks",
    *("xp4_174_2/g4b34s12", "xq4_153", "3xs8_33-33", "xq1_1_2", "xp2_7y1w7z3"),
]
WORLDS = [
    *("B3/S23", "23/36/5H", "B2-a3/S12ck", "g4b2s345", "B013/S2V", "HighLife:T30+5,20", "b3s23:K9*,8", "Life:S8"),
    *("B3/S23:C7,9", "B3/S23:P0,9", "B3/S23:colours=4:R8,8", "D3:B1/S-/D0-6:R4,4,4", "D3:B4,5-7/S5/N12/C3", "4555"),
    *("3D4..7/5F", "4/4/5/M", "MAPAAD//w", "MAPFgFoF2gXgH5oF4B+gH4A6A/3"),
    *("R5,C0,M1,S34..58,B34..45,NM:T40,40", "R2,C3,S6-9,12,B7-8,N#", "R2,C0,S2-3,B2,N@03ddef", "5,34,45,34,58"),
    *("R1,C4,S6-11,B4,NW111101111,0201", "g3r5b34t45s34t58", "r1b4s6z", "W30", "B2o/S2m34H", "B36/S23History"),
]
_HEAD = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:{}\nsymmetries:{}\nvar a={{0,1,2}}\nvar b={{a}}\nvar c={{1,2}}\n"
RULE_FILES = [
    _HEAD.format("vonNeumann", "rotate4") + "010001\nc,a,b,0,0,c # stays\n@COLORS\n1 9 9 9\n0 0 0 255 255 255\n",
    _HEAD.format("Moore", "permute") + "0,c,c,a,b,0,0,0,0,2\n1,0,0,0,0,0,0,0,0,0\n@NAMES\n1 head\n@ICONS\nXPM\n",
    _HEAD.format("hexagonal", "rotate6reflect") + "0,1,2,a,0,b,0,1\n",
    _HEAD.format("oneDimensional", "reflect") + "0,1,a,2\n",
    "@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=6\n1 0 1\n1 1 0\n2 0 1\n3 2 2\n4 3 3\n5 4 4\n",
]
NAMES = ["glider", "soup", "duo-chains", "not-gate", "soup:a%20b:5,size=8x8,density=0.3,symmetry=mirror@B36/S23:T9,9"]
COUNTS = ["1,000", "10^30", "2**40", "1.5e3", "64x64", "4x4x4", "unbounded", "500MB", "1.5 GiB"]
NUMBERS = [0, 1, 2, 3, 4, 7, 26, 27, 64, 255, 256, 4000, 4001, 10**4, 2**31, 10**18, 10**18 + 1, 2**63, 2**64, 10**40]
NUMBERS += [10**1000, 10**1001, 10**4000]
_LETTERS = [*"-+0 \t\n\r!$/#=,:;._*^%@xypobAX\\é²٣İſ\0\x1a\x85\u2028\ud800\udc80", "```", "[M2]", "x=", "#P "]


def damaged(random: Random, samples: list[str]) -> str:
    """Numbers go to their extremes, and pieces are cut, borrowed, or repeated enough to show quadratic work."""
    text = random.choice(samples)
    for _ in range(random.choice([0, 1, 1, 1, 2, 2, 4])):
        start = random.randint(0, len(text))
        end, kind = start + random.choice([0, 1, 1, 2, 9, 999]), random.random()
        if kind < 0.35 and (numbers := list(re.finditer("[0-9]+", text[:2000]))):
            start, end = random.choice(numbers).span()
            new = random.choice(["", "", "", "-"]) + str(random.choice(NUMBERS))
        elif kind < 0.7:
            new = random.choice(["", *_LETTERS])
        elif kind < 0.97:
            other = random.choice(samples + WORLDS)
            new = other[random.choice([0, random.randrange(len(other))]) :][: random.choice([3, 12, 99])]
        else:
            piece = random.choice([text[start : start + random.randint(1, 6)], random.choice(_LETTERS)])
            new = piece * random.choice([40, 5000, 60_000])
        text = text[:start] + new + text[end:]
    return text


def _saved(random: Random, text: str) -> bytes:
    data = text.encode(random.choice(["utf-8"] * 5 + ["utf-16", "utf-16-be", "utf-32", "cp1251"]), "replace")
    data = gzip.compress(data, mtime=0) if random.random() < 0.2 else data
    data = _zipped(data) if random.random() < 0.2 else data
    at = random.randint(0, len(data))
    return data[:at] + random.randbytes(1) + data[at + random.choice([1, 999]) :] if random.random() < 0.2 else data


def _zipped(data: bytes) -> bytes:
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("a/b.rle"), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def files(random: Random) -> Case:
    def work() -> None:
        pattern = lp.parse(text)
        assert pattern.population == sum(pattern.populations.values())
        written = pattern.to_text(format)
        if format in (None, "mc"):
            assert _read_back(written) == pattern
        lp.Universe(pattern)

    text: str | bytes = damaged(random, FILES)
    text = _saved(random, text) if random.random() < 0.4 else text
    format = random.choice([None, None, "mc", "mc", "rle3", "cells", "lif", "chess"])
    yield (text, format), work


def _read_back(text: str, read: Callable[[str], object] = lp.parse) -> object:
    try:
        return read(text)
    except lp.MemoryLimitError:
        raise
    except lp.LifeError as error:
        raise AssertionError(f"what was written is refused: {error}") from None


def words(random: Random) -> Case:
    def world() -> None:
        found = parse_world(text)
        assert _read_back(str(found), parse_world) == found

    text = damaged(random, WORLDS)
    yield text, world
    text = damaged(random, COUNTS)
    for read in partial(parse_count, name="it"), parse_size, parse_bytes:
        yield text, partial(read, text)
    if (text := damaged(random, NAMES + FILES[4:8])) != "-" and not Path(text[:1]).is_absolute():
        yield text, partial(sources.resolve, text, WorldChoice(), sources.RandomOptions(1))


def rule_files(random: Random) -> Case:
    def work() -> None:
        pattern = lp.parse(text)
        again = _read_back(pattern.to_text(format))
        assert again == pattern
        assert pattern.rule in (None, again.rule)
        lp.Universe(pattern, engine="sparse").step(2)

    text, format = "x = 2, y = 1, rule = Mine\n2A!\n" + damaged(random, RULE_FILES), random.choice(["rle", "mc"])
    yield (text, format), work


@cache
def _documents() -> list[str]:
    game, later = lp.Game(), lp.parse("#CXRLE Pos=0,0 Gen=4\nx = 3, y = 1, rule = B36/S23:T9,9\n3o!").to_text()
    game.place("Aa1")
    flat = {"version": 1, "start": FILES[0], "now": later, "selection": [[0, 0], [2, 2]], "library_name": "not-gate"}
    return [
        documents.to_document(active_game.showing(game)),
        json.dumps(flat),
        json.dumps({"version": 1, "start": FILES[0], "edited": later, "moves": None}),
        documents.to_document(editing.moved(editing.selected_whole(Scene.of(lp.parse(later))), (6, 1))),
    ]


def _document(random: Random) -> str:
    if random.random() < 0.4:
        return damaged(random, _documents())
    fields = json.loads(random.choice(_documents()))
    name = random.choice(
        ["start", "start", "edited", "now", "selection", "moves", "library_name", "edits", "floating", "origin"]
    )
    fields[name] = {
        "selection": [_cell(random), _cell(random)],
        "moves": [["place", damaged(random, ["Bb2", "Dd4"])], ["remove", "Bb2"]],
        "edits": [damaged(random, FILES)],
        "floating": [damaged(random, FILES), fields["start"]],
        "library_name": damaged(random, NAMES),
    }.get(name) or damaged(random, FILES)
    return json.dumps(fields)


def links(random: Random) -> Case:
    yield from _session([{"type": "open_link", "document": _document(random)}, {"type": "document"}])


def _number(random: Random) -> int:
    return random.choice([1, 1, -1]) * random.choice(NUMBERS[:6] if random.random() < 0.7 else NUMBERS)


def _cell(random: Random) -> list[int]:
    return [_number(random) for _ in range(random.choice([2, 2, 2, 2, 3]))]


def _question(random: Random) -> dict[str, str]:
    """The Find tab's form, with one field damaged."""
    form = dict.fromkeys(["period", "margin", "generations", "longest_period"], "2")
    form |= {"shift": "1, 0", "size": "4x4", "width": "4", "mirror": "odd", "symmetry": "C2"}
    name, kinds = random.choice([*form]), get_args(Question.model_fields["kind"].annotation)
    return form | {name: damaged(random, [form[name]]), "kind": random.choice(kinds)}


_FIELDS: dict[str, Callable[[Random], object]] = {
    **dict.fromkeys(
        ["level", "seed", "state", "gesture", "turns", "colours", "role", "count", "seen", "radius", "skip"], _number
    ),
    **dict.fromkeys(["corner", "centre", "cell"], _cell),
    **dict.fromkeys(["play", "pause_at_end", "clip", "on", "anyway"], lambda random: False),
    **dict.fromkeys(["afresh", "is_still"], lambda random: random.random() < 0.5),
    "question": _question,
    **dict.fromkeys(["birth", "survival", "orders"], lambda random: random.sample(range(4), random.randint(0, 3))),
    **dict.fromkeys(["name", "ship"], lambda random: damaged(random, [*NAMES, "a"])),
    "by": lambda random: random.choice([_number, _cell])(random),
    "cells": lambda random: [_cell(random) for _ in range(random.randint(1, 3))],
    "corners": lambda random: [_cell(random), _cell(random)],
    "size": lambda random: random.choice([[64, 64], _cell(random), damaged(random, COUNTS[4:7])]),
    "document": _document,
    "viewpoint": lambda random: {"level": _number(random), "computerPlays": "white"},
    "opponent": lambda random: random.choice([None, [_number(random), "black"]]),
    "step": lambda random: damaged(random, [*guide.steps()]),
    "title": lambda random: damaged(random, NAMES),
    "texts": lambda random: [damaged(random, FILES)],
    "rule_files": lambda random: [["a.table", _FIELDS["data"](random)]],
    "text": lambda random: damaged(random, FILES),
    "data": lambda random: base64.b64encode(_saved(random, damaged(random, FILES))).decode(),
    "rule": lambda random: damaged(random, WORLDS),
    "generation": lambda random: damaged(random, COUNTS[:4]),
    "density": lambda random: random.choice([0, 0.3, 1, 2, float("nan")]),
    "speed": lambda random: random.choice([30, "max", 0, float("inf")]),
    "part": lambda random: random.choice(["birth", "survival"]),
    "axis": lambda random: random.choice("xyzw"),
    "mode": lambda random: random.choice(["or", "xor", "and", "copy"]),
    "edge": lambda random: random.choice(["wrap", "absorb", "reflect"]),
    "where": lambda random: random.choice(["here", "volume", "chessboard"]),
    "format": lambda random: random.choice(["rle", "rle3", "mc", "cells", "lif", "chess", "png"]),
    "view": lambda random: random.choice([None, "cubes", "sheets", "projections"]),
}
_ODD_JSON = [None, True, -1, 1.5, 10**30, "", "\ud800", [], {}, [[]], [None, None]]
_SLOW_COMMANDS = {"play", "step", "go_to", "catch_up", "identify"}  # these take as long as they are allowed to


def messages(random: Random) -> Case:
    def message(name: str) -> dict[str, object]:
        fields: dict[str, object] = {"type": name}
        for field, parameter in list(signature(COMMANDS[name]).parameters.items())[1:]:
            if parameter.default is parameter.empty or random.random() < 0.5:
                fields[field] = random.choice(_ODD_JSON) if random.random() < 0.05 else _FIELDS[field](random)
        return fields

    names = sorted(COMMANDS.keys() - _SLOW_COMMANDS)
    opening = [{"type": "open_text", "text": random.choice(FILES)}, message("view")]
    yield from _session(opening + [message(name) for name in random.choices(names, k=7)])


def _session(sent: list[dict[str, object]]) -> Case:
    """Whatever a message does, the tab must still be able to show its scene, and to open what it saves."""

    def dispatch(message: dict[str, object]) -> None:
        fields = json.loads(json.dumps(message))
        answer = tab.dispatch(fields.pop("type"), fields)
        answer = answer() if callable(answer) else answer
        json.dumps(answer, ensure_ascii=False).encode()
        if message["type"] == "document":
            assert _read_back(answer["text"], documents.from_document).now == bench.scene.now

    def show() -> None:
        try:
            scene, state = status(bench)
            header = state | Record().of(scene, is_at_rest=True)
        except lp.LifeError as error:
            raise AssertionError(f"there is no status: {error}") from None
        json.dumps(header, ensure_ascii=False).encode()
        frame(scene.now, tab.window, tab.cube, header)

    bench = Workbench(Scene.of(lp.Pattern.from_cells([])), lambda: None, lambda _: None)
    tab = Tab(bench, None)
    try:
        for count, message in enumerate(sent, 1):
            yield sent[:count], partial(dispatch, message)
            yield sent[:count], show
    finally:
        bench.close()


_ODD_VALUES = [*_ODD_JSON, 0, 2, 10**1001, 1j, float("nan"), float("inf"), b"o!", "a\0.rle", "x", object(), len, {1, 2}]
_ODD_VALUES += [{1: 2, 3: 4}, (1, 2), (3, 3, 3), (10**18, 10**18), ((0, 0), (9, 9)), ((0, 0), (2**70, 1)), ("a", "b")]
_ODD_VALUES += [np.array(2), np.int8(2), np.ones(2), np.ones((2, 2), int), np.ones((2, 2), object), [[1], [1, 2]]]
_ODD_VALUES += [Path("no/such.rle"), range(10**30), "B3/S23", "8x8", "wrap"]


def library(random: Random) -> Case:
    pattern = lp.parse(random.choice([FILES[0], FILES[6], FILES[14]]))
    universe, game, kind = lp.Universe(pattern), lp.Game(), lp.Pattern
    calls = [
        *((lp.parse, "o!"), (lp.load, "glider"), (lp.Universe, pattern), (lp.Game,), (game.place, "Aa1")),
        *((kind.from_array, [[1]]), (kind.from_cells, [(0, 0)]), (kind.random, (4, 4)), (pattern.to_array,)),
        *((pattern.rotated,), (pattern.flipped,), (pattern.cropped, ((0, 0), (1, 1))), (pattern.to_text,)),
        *((pattern.save, "no/such.rle"), (lambda offset: pattern.shifted(offset), 0), (universe.run, 2)),
        *((lambda generations: next(universe.trace(generations)), 1), (lp.identify, lp.parse("2o$2o!"))),
    ]
    function, *usual = random.choice(calls)
    names = list(signature(function).parameters)
    arguments = dict(zip(names, usual, strict=False)) | {random.choice(names): random.choice(_ODD_VALUES)}
    yield (function.__name__, {name: type(value) for name, value in arguments.items()}), partial(function, **arguments)


TARGETS = {target.__name__: target for target in (files, words, rule_files, links, messages, library)}


def attempt(target: str, seed: int, tell: Callable[[object], None] = lambda _: None) -> None:
    """Raises whatever is not a LifeError."""
    lp.set_memory_limit(_MEMORY_LIMIT)
    with notes_collected():
        for given, work in TARGETS[target](Random(seed)):
            tell(given)
            try:
                work()
            except lp.LifeError as error:
                _check_message(str(error))


def _check_message(message: str) -> None:
    _, *quoted = message.splitlines()
    assert not quoted or (len(quoted) == 2 and quoted[1].strip() == "^")  # a formula's line, and the place in it
    assert len(message.encode()) < 5000


def _shortened(given: object) -> str:
    return re.sub(r"(.{1,36}?)\1{20,}", r"(\1)...", ascii(given), flags=re.DOTALL)[-900:]


def _hang(*_: object) -> None:
    raise TimeoutError(f"it took over {_SECONDS_FOR_A_CASE} seconds")


def fuzz(target: str, minutes: float) -> int:
    """Prints the first case of each fault, and returns the number of faults."""
    places, inputs = set(), [None]
    seed = first = Random().randrange(10**9)
    deadline = time.monotonic() + 60 * minutes
    while time.monotonic() < deadline:
        try:
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_FOR_A_CASE)
            attempt(target, seed, partial(inputs.__setitem__, 0))
            signal.setitimer(signal.ITIMER_PROF, 0)
        except Exception as error:
            signal.setitimer(signal.ITIMER_PROF, 0)
            own = [at for at in traceback.extract_tb(error.__traceback__) if "lifeplus" in Path(at.filename).parts]
            where = " < ".join(f"{Path(at.filename).name}:{at.lineno}" for at in own[:-4:-1]) or str(error)[:40]
            if where not in places:
                places.add(where)
                print(f"{target} {seed}: {error!a:.200} at {where}\n    {_shortened(inputs[0])}", flush=True)
        seed += 1
    print(f"{target}: {seed - first:,} cases, {len(places)} faults", flush=True)
    return len(places)


def main(arguments: list[str]) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE, _ADDRESS_SPACE))
    signal.signal(signal.SIGPROF, _hang)
    match arguments:
        case ["--case", target, seed]:
            attempt(target, int(seed), lambda given: print(_shortened(given)))
        case [minutes, *targets] if set(targets) <= set(TARGETS):
            sys.exit(sum(fuzz(target, float(minutes)) for target in targets or TARGETS) > 0)
        case _:
            sys.exit(f"{__doc__}\nThe targets are {', '.join(TARGETS)}.")


if __name__ == "__main__":
    main(sys.argv[1:])
