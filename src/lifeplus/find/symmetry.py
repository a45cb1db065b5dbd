"""Symmetries in a search by constraints: those that the user asks for, and those that make two results the same."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from lifeplus.base.box import AXES, Box, Point
from lifeplus.base.errors import LifeError, quoted
from lifeplus.catalogue import soup_groups, soup_symmetries
from lifeplus.find.arena import Arena, Motion
from lifeplus.objects import symmetries
from lifeplus.storage import Points
from lifeplus.world import CUBES, SQUARES, Edge, Rule, World
from lifeplus.world.rules.stepping import Conditions

Group = Sequence[Motion]
"""Every motion of a symmetry, starting with the identity."""

_SIDE = 7  # of the least cube in which some cell lies on no mirror and no axis
_MOST_MOTIONS = 20_000


def breaks_ties(world: World) -> bool:
    """Whether a newborn's colour can depend on the reading order, so that a mirror image may play differently."""
    rule, stepping = world.rule, world.rule.stepping
    if rule.colours == 1 or not isinstance(stepping, Conditions):
        return False
    can_tie = (count % 2 == 0 if rule.colours == 2 else count not in (1, 3) for count in stepping.birth_counts)
    return world.space.edge is Edge.REFLECT or any(can_tie)


def motions_of_world(arena: Arena) -> Group:
    """Return the motions that turn a game into an equal one, leaving out the shifts along unbounded axes."""
    world, space = arena.world, arena.world.space
    matrices = symmetries(world.rule)[: 1 if breaks_ties(world) else None]
    shifts = [(0,) if not side else (0, -1) if space.has_walls else range(side) for side in space.sizes]
    if len(matrices) * np.prod([len(along) for along in shifts], dtype=object) > _MOST_MOTIONS:
        raise LifeError("a board of {} has too many symmetries for listing every result", space.size_text)
    motions = [Motion(matrix, np.array(shift)) for matrix in matrices for shift in product(*shifts)]
    return list(arena.kept_motions(motions)) if space.edge else motions


def motions_of_box(arena: Arena, box: Box) -> Group:
    """Return the motions about the middle of a box that turn a game into an equal one."""
    matrices = symmetries(arena.world.rule)[: 1 if breaks_ties(arena.world) else None]
    groups = (_about(matrix[np.newaxis], np.add(*box) / 2) for matrix in matrices)
    return list(arena.kept_motions([group[0] for group in groups if group]))


def placements(name: str, arena: Arena, box: Box) -> Iterator[Group]:
    """Yield the ways to place a named symmetry about the middle of a box. The soups' own orientation comes first."""
    rule, is_own = arena.world.rule, name in soup_groups.groups(arena.world.rule.dimensions)
    matrices, centre = _own_group(name, rule) if is_own else _catagolue_group(name, rule)
    middle, points, seen = np.add(*box) / 2, arena.points[arena.mask_of(box)], set()

    def cells_that_fit(group: Group) -> int:
        images = np.array([motion.of(points) for motion in group])
        return int(((images >= box.min) & (images <= box.max)).all(axis=(0, 2)).sum())

    for turn in np.array(rule.grid.symmetries):
        turned = np.rint(np.linalg.inv(turn)).astype(np.int64) @ matrices @ turn
        if not all((symmetries(rule) == matrix).all(axis=(1, 2)).any() for matrix in turned):
            continue
        corner = np.floor(middle - centre @ turn) + centre @ turn
        centres = [middle] if is_own else [corner + step for step in product((0, 1), repeat=rule.dimensions)]
        for group in sorted(filter(None, (_about(turned, at) for at in centres)), key=cells_that_fit, reverse=True):
            key = frozenset(matrix.tobytes() + shift.tobytes() for matrix, shift in group)
            if key not in seen and len(list(arena.kept_motions(group))) == len(group):
                seen.add(key)
                yield group


def _about(matrices: Points, centre: np.ndarray) -> Group | None:
    """Return the motions that keep a point in place, or None if they do not take cells to cells."""
    shifts = centre - centre @ matrices
    whole = np.rint(shifts).astype(np.int64)
    return [*map(Motion, matrices, whole)] if np.allclose(shifts, whole) else None


def _own_group(name: str, rule: Rule) -> tuple[Points, np.ndarray]:
    size = (_SIDE,) * rule.dimensions
    sources = soup_groups.originals(soup_groups.groups(rule.dimensions)[name], size).reshape(1, *size)
    return _group_of_soup(sources, np.array((SQUARES if rule.dimensions == 2 else CUBES).symmetries), -1)


def _catagolue_group(name: str, rule: Rule) -> tuple[Points, np.ndarray]:
    """Catagolue's strips, gutters and inflated soups are not symmetries in this sense."""
    names = [one for one in soup_symmetries.names_on(rule.grid) if one[0] in "CD" and "g" not in one]
    if name not in names or not (soup := soup_symmetries.symmetry_named(name, rule.grid)):
        every = ", ".join([*soup_groups.groups(rule.dimensions), *names])
        raise LifeError("under {} the symmetry must be one of {}, not {}", rule, every, quoted(name))
    return _group_of_soup(soup.sources, np.array(rule.grid.symmetries), soup_symmetries.SIDE**2)


def _group_of_soup(sources: np.ndarray, matrices: Points, nothing: int) -> tuple[Points, np.ndarray]:
    """Return the matrices of a soup's symmetry, and its centre. `sources` says which cell each cell copies."""
    points, copied = np.argwhere(sources != nothing)[:, :0:-1], sources[sources != nothing]
    centre = points.mean(axis=0)

    def layout(matrix: Points) -> set[tuple[int, ...]]:
        image = points @ matrix
        return set(map(tuple, np.column_stack([image - image.min(axis=0), copied]).tolist()))

    own = layout(matrices[0])
    return np.array([matrix for matrix in matrices if layout(matrix) == own]), centre


def usable_size(group: Group, box: Box) -> Point:
    """Return the size of the part of the box whose images all lie in the box."""
    corners = np.array([motion.of(np.array(list(product(*zip(*box, strict=True))))) for motion in group])
    return tuple((corners.max(axis=1).min(axis=0) - corners.min(axis=1).max(axis=0) + 1).clip(0).tolist())


def in_words(group: Group, box: Box) -> tuple[str, str]:
    """Spell a cell and enough of its images to make the group, as in `(x, y)` and `(x, 7-y)`.

    Coordinates count from the corner of the box.
    """
    made, spelled = {group[0].matrix.tobytes(): group[0].matrix}, []
    for motion in group:
        if motion.matrix.tobytes() not in made:
            constants = motion.of(np.array(box.min)) - box.min
            spelled.append(f"({', '.join(map(_coordinate, motion.matrix.T.tolist(), constants.tolist()))})")
            made[motion.matrix.tobytes()], count = motion.matrix, 0
            while count < (count := len(made)):
                made |= {(a @ b).tobytes(): a @ b for a, b in product(made.values(), repeat=2)}
    return f"({', '.join(AXES[: len(box.min)])})", ", ".join(spelled)


def _coordinate(factors: list[int], constant: int) -> str:
    terms = [f"{'+' if factor > 0 else '-'}{axis}" for factor, axis in zip(factors, AXES, strict=False) if factor]
    terms.insert(0 if constant > 0 else len(terms), f"{constant:+}" if constant else "")
    return "".join(terms).removeprefix("+")
