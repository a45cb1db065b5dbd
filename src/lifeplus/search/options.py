"""The options that a search and a survey share, from values of any type that a program might pass."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path

from lifeplus.base.box import format_size
from lifeplus.base.errors import LifeError, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.files import PathLike, are_different_files, check_writable
from lifeplus.formats.kinds import FileKind
from lifeplus.search.cluster import Cluster
from lifeplus.search.workers import Threads, Workers
from lifeplus.world import World
from lifeplus.world.space import parse_size

MOST_SOUPS = 10**15


def soup_count(soups: int) -> int:
    if (number := whole_number(soups, "the number of soups", least=1)) > MOST_SOUPS:
        raise LifeError("the number of soups must be at most 10^15")
    return number


def workers_for(workers: int | None, scheduler: str | None) -> Workers:
    if workers is not None and scheduler is not None:
        raise LifeError("give workers for this machine or a scheduler for a cluster, not both")
    return Threads(workers) if scheduler is None else Cluster(scheduler)


def files(*outputs: tuple[PathLike | None, FileKind]) -> list[Path | None]:
    """Check that each path that is given can take a file of its kind, and return the paths."""
    given = [(name, kind) for name, kind in outputs if name is not None]
    for name, kind in given:
        check_writable(name, kind)
    if not are_different_files([name for name, _ in given]):
        raise LifeError("the database and the reports must be different files")
    return [None if name is None else Path(name) for name, _ in outputs]


def soup_spec(
    world: World, seed: str | int, size: str | int | Sequence[int] | None, density: float | None, symmetry: str | None
) -> SoupSpec:
    if not isinstance(seed, str | Integral):
        raise LifeError(f"the seed must be text or a whole number, not {quoted(seed)}")
    if not isinstance(density, Real | None):
        raise LifeError(f"the density must be a number from 0 to 1, not {quoted(density)}")
    if world.rule.unmarked != world.rule:  # a ship's trail would never settle
        note(f"A soup has no marks, so {world.rule.unmarked} is searched.")
        world = replace(world, rule=world.rule.unmarked)
    sides = size if isinstance(size, str | None) else _size_text(size)
    share = None if density is None else float(density)
    return SoupSpec.of(world, str(seed), sides, share, None if symmetry is None else str(symmetry))


def note_unusual_seed(spec: SoupSpec) -> None:
    if difference := spec.difference_from_catagolue:
        note(f"Catagolue has other soups for the seed {quoted(spec.seed)}, since {difference}.")


def _size_text(size: int | Sequence[int]) -> str:
    if isinstance(size, int | Real):
        return str(whole_number(size, "a soup's side", least=1))
    return format_size(parse_size(size))
