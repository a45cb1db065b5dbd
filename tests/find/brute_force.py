"""Every pattern in a small box, played by the oracles. The searches by constraints are held to this."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations, product
from operator import add

from tests.support.family_oracle import against_background, stepped
from tests.support.games import rule_text
from tests.support.oracle import Game


def turns(dimensions):
    """The symmetries of a square or a cube, as functions of a cell."""
    return [
        lambda cell, axes=axes, signs=signs: tuple(cell[axis] * sign for axis, sign in zip(axes, signs, strict=True))
        for axes in permutations(range(dimensions))
        for signs in product((1, -1), repeat=dimensions)
    ]


def hexagon_turns():
    def turned(cell, sixths, is_mirrored):
        x, y = cell[::-1] if is_mirrored else cell
        for _ in range(sixths):
            x, y = x - y, x
        return x, y

    return [lambda cell, way=way: turned(cell, *way) for way in product(range(6), (False, True))]


class KleinBottle(Game):
    """A cell that passes the top or the bottom comes back mirrored from left to right."""

    def beside(self, cell, offset):
        (width, height), (x, y) = self.size, map(add, cell, offset)
        is_mirrored = not 0 <= y + height // 2 < height
        return self.per_axis((width % 2 - 1 - x if is_mirrored else x, y), lambda i, n: i % n)


@dataclass(frozen=True)
class Reference:
    world: str
    step: Callable
    """Takes the cells and their generation."""
    motions: list
    """Every motion that makes an equal game, except for shifts along unbounded axes."""
    board: tuple = (None, None)
    top_state: int = 1
    strobes: bool = False

    @classmethod
    def of(cls, game, is_symmetric=True, rule=None):
        dimensions, size = len(game.size), game.size
        world = (rule or rule_text(game)) + f":colours={game.colours}" * (game.colours > 1)
        if game.edge:
            letter = "K" if isinstance(game, KleinBottle) else {"wrap": "T", "absorb": "P", "reflect": "R"}[game.edge]
            world += f":{letter}{size[0] or 0}{'*' * (letter == 'K')},{','.join(str(side or 0) for side in size[1:])}"
        motions = turns(dimensions)[: None if is_symmetric else 1]
        if game.edge:
            motions = list(motions_of_board(game, motions))
        return cls(world, lambda cells, _: game.step(cells)[0], motions, size, max(game.colours, game.states - 1))

    @classmethod
    def of_function(cls, world, rule, motions, top_state=1, has_b0=False, strobes=False):
        def step(cells, generation):
            return stepped(cells, against_background(rule, generation * strobes) if has_b0 else rule)

        return cls(world, step, motions, top_state=top_state, strobes=strobes)

    def every_pattern(self, cells):
        for states in product(range(self.top_state + 1), repeat=len(cells)):
            yield {cell: state for cell, state in zip(cells, states, strict=True) if state}

    def after(self, cells, generations, first=0):
        for generation in range(first, first + generations):
            cells = self.step(cells, generation)
        return cells

    def shape(self, cells):
        corner = [0 if side else min((cell[k] for cell in cells), default=0) for k, side in enumerate(self.board)]
        return tuple(sorted(moved(cells, [-at for at in corner]).items()))

    def kind(self, phases):
        """A value that is equal for results that differ only by a shift, a phase or a symmetry."""
        images = ({motion(cell): state for cell, state in one.items()} for one in phases for motion in self.motions)
        return min(map(self.shape, images))

    def cycle(self, start, period, shift, box):
        """The phases that can be generation 0, if the start has that least period and shift within the box."""
        phases = [start]
        for generation in range(period):
            if not phases[-1] or not phases[-1].keys() <= box:
                return None
            phases.append(self.step(phases[-1], generation))
        starts = phases[: -1 : 2 if self.strobes else 1]
        is_least = self.shape(start) not in map(self.shape, starts[1:])
        return starts if phases[-1] == moved(start, shift) and is_least else None


def motions_of_board(game, turned):
    """Try each turn with each shift, and keep those under which neighbours stay neighbours."""
    cells = box_of([side or 1 for side in game.size])
    if game.edge == "wrap":
        shifts = product(*(range(side or 1) for side in game.size))
    else:
        shifts = product(*((0, -1) if side else (0,) for side in game.size))
    for shift, turn in product(list(shifts), turned):

        def motion(cell, shift=shift, turn=turn):
            return game.beside(turn(cell), shift)

        def neighbours(cell):
            return [one for offset in game.offsets if game.on_board(one := game.beside(cell, offset))]

        if tuple(map(abs, turn([side or 0 for side in game.size]))) == tuple(side or 0 for side in game.size) and all(
            game.on_board(motion(cell)) and sorted(map(motion, neighbours(cell))) == sorted(neighbours(motion(cell)))
            for cell in cells
        ):
            yield motion


def box_of(sides):
    return list(product(*(range(-(side // 2), side - side // 2) for side in sides)))


def moved(cells, shift):
    return {tuple(map(add, cell, shift)): state for cell, state in cells.items()}
