"""The rules of the game on Python dicts, straight from their definition. It shares no code with the product.

A position maps (x, y) or (x, y, z) to a state.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from operator import add, sub


@dataclass(frozen=True)
class Game:
    birth: frozenset = frozenset({3})
    survival: frozenset = frozenset({2, 3})
    size: tuple = (None, None)
    edge: str | None = None
    orders: frozenset = frozenset({1, 2})
    colours: int = 1
    states: int = 2
    by_shape: bool = False
    """Whether birth and survival hold sets of offsets, and not counts."""

    @property
    def offsets(self):
        """In reading order: least z, then least y, then least x."""
        block = (offset[::-1] for offset in product((-1, 0, 1), repeat=len(self.size)))
        return [offset for offset in block if sum(map(abs, offset)) in self.orders]

    def per_axis(self, cell, fold):
        """Apply `fold(index, n)` along each bounded axis, counting from the board's corner."""
        return tuple(fold(at + n // 2, n) - n // 2 if n else at for at, n in zip(cell, self.size, strict=True))

    def beside(self, cell, offset):
        cell = tuple(map(add, cell, offset))
        return self.per_axis(cell, lambda i, n: i % n) if self.edge == "wrap" else cell

    def bounced(self, cell):
        return self.per_axis(cell, lambda i, n: 1 if i == -1 else n - 2 if i == n else i)

    def on_board(self, cell):
        return cell == self.per_axis(cell, lambda i, n: i % n)

    def newborn(self, parents):
        if self.colours == 4 and len(parents) == len(set(parents)) == 3:
            return 10 - sum(parents)
        return commonest(parents)

    def live_neighbours(self, live):
        """For each cell, the states of its live neighbours by their offsets, in reading order."""
        neighbours = defaultdict(dict)
        for offset in self.offsets:
            back = tuple(-by for by in offset)
            for cell, state in live.items():
                neighbours[self.beside(cell, back)][offset] = state
        return neighbours

    def step(self, cells):
        """The next position, and the numbers of imaginary and reflected births."""
        live = {cell: state for cell, state in cells.items() if self.states == 2 or state == 1}
        neighbours, after, shell = self.live_neighbours(live), {}, {}
        for cell in neighbours.keys() | cells.keys():
            parents = list(neighbours[cell].values())
            around = frozenset(neighbours[cell]) if self.by_shape else len(parents)
            if cell in live and around in self.survival:
                after[cell] = cells[cell]
            elif cell in cells:
                if self.states > 2 and cells[cell] + 1 < self.states:
                    after[cell] = cells[cell] + 1
            elif around in self.birth:
                (after if self.on_board(cell) else shell)[cell] = self.newborn(parents)
        arrivals = defaultdict(list)
        for cell in sorted(shell, key=lambda cell: cell[::-1]):
            if self.edge == "reflect" and self.bounced(cell) not in cells:
                arrivals[self.bounced(cell)].append(shell[cell])
        reflected = {cell: commonest(states) for cell, states in arrivals.items()}
        return reflected | after, len(shell), sum(map(len, arrivals.values()))

    def after(self, cells, generations):
        for _ in range(generations):
            cells = self.step(cells)[0]
        return cells

    def ending(self, cells, limit):
        """(kind, since, period, shift), or None if the game has not ended by generation `limit`."""
        seen = {}
        for generation in range(limit + 1):
            if not cells:
                return "extinct", generation, None, None
            corner = tuple(0 if n else min(cell[axis] for cell in cells) for axis, n in enumerate(self.size))
            shape = frozenset((difference(cell, corner), state) for cell, state in cells.items())
            if shape in seen:
                since, shift = seen[shape][0], difference(corner, seen[shape][1])
                if any(shift):
                    return "moving", since, generation - since, shift
                return "still" if generation - since == 1 else "periodic", since, generation - since, None
            seen[shape] = generation, corner
            cells = self.step(cells)[0]
        return None


def commonest(states):
    """Among equals, the first."""
    return max(states, key=Counter(states).get)


def difference(a, b):
    return tuple(map(sub, a, b))
