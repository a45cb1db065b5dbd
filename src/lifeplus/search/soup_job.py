"""The options that a census and a survey share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real

from lifeplus.base.box import format_size
from lifeplus.base.defaults import MOST_SOUPS
from lifeplus.base.errors import LifeError, Message, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.files import PathLike
from lifeplus.jobs.job import Job, Results
from lifeplus.world import World
from lifeplus.world.space import parse_size


@dataclass(kw_only=True)
class SoupJob(Job[Results]):
    """A job that plays soups. A program may pass values of any type, so each one is checked."""

    item = "soup"

    seed: str | int | None = None
    symmetry: str | None = None
    soup_size: str | int | Sequence[int] | None = None
    density: float | None = None
    keep_going: bool = False
    output: PathLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if difference := self._spec.difference_from_catagolue:
            note("Catagolue has other soups for the seed {}, since {}.", quoted(self._spec.seed), difference)

    def _read_soup_options(self, soups: int, world: World, default_seed: str) -> None:
        self._wanted = whole_number(soups, Message("the number of soups"), least=1)
        if self._wanted > MOST_SOUPS:
            raise LifeError("the number of soups must be at most 10^15")
        if not isinstance(self.seed, str | Integral | None):
            raise LifeError("the seed must be text or a whole number, not {}", quoted(self.seed))
        if not isinstance(self.density, Real | None):
            raise LifeError("the density must be a number from 0 to 1, not {}", quoted(self.density))
        if world.rule.unmarked != world.rule:  # With marks, a ship's trail would never settle.
            note("A soup has no marks, so {} is searched.", world.rule.unmarked)
            world = replace(world, rule=world.rule.unmarked)
        self._spec = SoupSpec.of(
            world,
            default_seed if self.seed is None else str(self.seed),
            _size_text(self.soup_size),
            None if self.density is None else float(self.density),
            None if self.symmetry is None else str(self.symmetry),
        )

    def _default_to_seed_of(self, stored: SoupSpec) -> None:
        if self.seed is None:
            self._spec = replace(self._spec, seed=stored.seed)


def _size_text(size: str | int | Sequence[int] | None) -> str | None:
    if isinstance(size, int | Real):
        return str(whole_number(size, Message("a soup's side"), least=1))
    return size if isinstance(size, str | None) else format_size(parse_size(size))
