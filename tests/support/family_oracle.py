"""The families beyond birth and survival, straight from their definitions. It shares no code with the product.

A rule is a function of `at`, where `at(x, y)` is the state of the cell so far from the one being worked out.
"""

from itertools import permutations, product

MOORE = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
RINGS = {
    "Moore": MOORE,
    "vonNeumann": MOORE[::2],
    "hexagonal": [offset for offset in MOORE if sum(offset)],
    "oneDimensional": [(-1, 0), (1, 0)],
}


def stepped(cells, rule, reach=1, size=None, wraps=False):
    """With a size, every cell of the board is worked out, and the rule may ask for `at.place`, from the corner."""
    left, top = corner = [-(side // 2) for side in size] if size else (0, 0)
    square = range(-reach, reach + 1)
    if size:
        places = product(*(range(low, low + side) for low, side in zip(corner, size, strict=True)))
    else:
        places = {(x + dx, y + dy) for x, y in cells for dx in square for dy in square}
    later = {}
    for x, y in places:

        def at(dx, dy, x=x, y=y):
            x, y = x + dx, y + dy
            if wraps:
                x, y = (x - left) % size[0] + left, (y - top) % size[1] + top
            return cells.get((x, y), 0)

        at.place = x - left, y - top
        if state := rule(at):
            later[x, y] = state
    return later


def wireworld(at):
    heads = sum(at(*offset) == 1 for offset in MOORE)
    return {0: 0, 1: 2, 2: 3, 3: 1 if heads in (1, 2) else 3}[at(0, 0)]


def langtons_ant(at):
    colour = [0, 1, 1, 1, 1, 1, 0, 0, 0, 0][at(0, 0)]
    arriving = [
        heading
        for heading, (x, y) in enumerate(MOORE[::2])
        if at(-x, -y) in (2 + (heading - 1) % 4, 6 + (heading + 1) % 4)
    ]
    return 2 + arriving[0] + 4 * colour if len(arriving) == 1 else colour


def wolfram(number):
    return lambda at: at(0, 0) or number >> 4 * at(-1, -1) + 2 * at(0, -1) + at(1, -1) & 1


def hexagonal(birth, survival):
    """Each is a set such as {"2o", "3"}."""

    def rule(at):
        ring = [at(*offset) for offset in RINGS["hexagonal"]]
        count, sides = sum(ring), sum(ring[k] != ring[k - 1] for k in range(6))
        is_para = ring[:3] == ring[3:] if count != 3 else sides == 6
        letter = "o" if sides == 2 else "p" if is_para else "m"
        return int(bool({str(count), f"{count}{letter}"} & (survival if at(0, 0) else birth)))

    return rule


def _life(own, count):
    return count == 3 or (own and count == 2)


def life_super(at):
    """LifeHistory is its states up to 6."""
    own, around = at(0, 0), [at(*offset) for offset in MOORE]
    live = [state for state in around if state % 2]
    if own == 6 or (6 in around and own not in (0, 2, 4, 10, 12)):
        return {6: 6, 1: 2, 3: 4, 5: 4, 9: 10, 11: 12}.get(own, 0)
    if own % 2:
        return own if _life(True, len(live)) else 4 if own == 5 else own + 1 if own < 13 else 0
    if _life(False, len(live)):
        if own in (4, 8):
            return own - 1
        for s in range(9, 26, 2):
            if set(live) in ({s}, {3 if s >= 13 else 7, s}):
                return s
        return 13 if all(state == 7 or state >= 13 for state in live) else 1
    changes = {
        14: (True, 0),
        16: (live or 14 in around, 14),
        18: (22 in around, 22),
        20: (18 in around, 18),
        22: (20 in around, 20),
        24: (live or 14 in around or 18 in around, 18),
    }
    happens, state = changes.get(own, (False, 0))
    return state if happens else own


def life_investigator(at):
    own, around = at(0, 0), [at(*offset) for offset in MOORE]
    if own > 1:
        return next((sum(pair) - own for pair in [(6, 7), (10, 11), (12, 13), (19, 20)] if own in pair), own)
    if {*around} & ({2, 3, 6, 7, 14, 16} if own else {8, 9, 12, 13, 14}):
        return 1 - own
    if not own and {*around} & {15, 16} and 1 not in around:
        return 0
    return int(_life(own, sum(state in (1, 2, 4, 6, 8, 10, 12, 15, 16, 17 + own, 19 + own) for state in around)))


def jvn29(at):
    own, ways = at(0, 0), [(1, 0), (0, -1), (-1, 0), (0, 1)]
    around = [at(*way) for way in ways]

    def inputs(first):
        """The sides on which an arrow of the four from that state on points at the cell."""
        return {side for side, state in enumerate(around) if state == first + (side + 2) % 4}

    if own <= 8:
        return [[0, 2, 4, 6, 8, 12, 18, 20, 9], [1, 3, 5, 7, 11, 17, 19, 25, 10]][bool(inputs(13) | inputs(21))][own]
    if own >= 25:
        return 0 if inputs(21) else 25 + bool(inputs(13) and not inputs(9)) + 2 * (own in (26, 28))
    first, way = (9 if own < 17 else 17), (own - 9) % 4
    feeders = inputs(first + 4) | {side for side, state in enumerate(around) if state in (27, 28)}
    return 0 if inputs(30 - first) else first + way + 4 * bool(feeders - {way})


def larger_than_life(weight, reach, birth, survival, states=2):
    """`weight(x, y, is_odd)` is that of a neighbour, for a cell whose place has an odd sum or an even one."""
    square = [*product(range(-reach, reach + 1), repeat=2)]

    def rule(at):
        own, total = at(0, 0), sum(weight(x, y, sum(at.place) % 2) for x, y in square if at(x, y) == 1)
        return int(total in birth) if not own else 1 if own == 1 and total in survival else (own + 1) % states

    return rule


def against_background(rule, generation):
    """A two-state rule with birth on 0, as it acts at that generation on the cells that differ from the background."""

    def on_background(state, at):
        def truly_at(x, y):
            return at(x, y) ^ state

        truly_at.place = at.place
        return rule(truly_at)

    def nothing(x, y):
        return 0

    nothing.place = 0, 0
    background = on_background(1, nothing) or generation % 2
    return lambda at: on_background(background, at) ^ on_background(background, nothing)


def table(neighbourhood, symmetry, variables, lines):
    """A line is a list of states and of variables' names."""
    ring = RINGS[neighbourhood]
    turns, length = int("".join(filter(str.isdigit, symmetry)) or 1), len(ring)
    orders = [[*range(k, length), *range(k)] for k in range(0, length, length // turns)]
    orders += [order[::-1] if length == 2 else [order[0], *order[:0:-1]] for order in orders] * ("reflect" in symmetry)
    orders = [*permutations(range(length))] if symmetry == "permute" else orders

    def rule(at):
        forms = {(at(0, 0), *(at(*ring[k]) for k in order)) for order in orders}
        for line in lines:
            bound = sorted({word for word in line if word in variables and line.count(word) > 1}, reverse=True)
            for values in product(*(variables[word] for word in bound)):
                sets = variables | {word: [value] for word, value in zip(bound, values, strict=True)}
                *inputs, output = (sets.get(word, [word]) for word in line)
                if any(all(state in own for state, own in zip(form, inputs, strict=True)) for form in forms):
                    return output[0]
        return at(0, 0)

    return rule
