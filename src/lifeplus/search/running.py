"""A search from its options to its files, for the library and the command alike."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from numbers import Integral, Real
from pathlib import Path

from lifeplus.base.box import format_size
from lifeplus.base.errors import LifeError, note, quoted
from lifeplus.base.quantities import whole_number
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.files import PathLike, check_writable, replacing
from lifeplus.objects.limits import can_be_split
from lifeplus.search.cluster import Cluster
from lifeplus.search.coordinator import MOST_SOUPS, search
from lifeplus.search.database import Database, stored_rule
from lifeplus.search.findings import Findings
from lifeplus.search.results import Census
from lifeplus.search.workers import Threads, Workers
from lifeplus.world import World, WorldChoice
from lifeplus.world.rules import Rule
from lifeplus.world.rules.rule_folders import rules_given
from lifeplus.world.space import parse_size


def census(
    soups: int,
    rule: str | Rule | World | None = None,
    size: str | Sequence[int | None] | None = None,
    edge: str | None = None,
    colours: int | None = None,
    *,
    seed: str | int | None = None,
    symmetry: str | None = None,
    soup_size: str | int | Sequence[int] | None = None,
    density: float | None = None,
    db: PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    keep_going: bool = False,
    csv: PathLike | None = None,
    html: PathLike | None = None,
) -> Census:
    """Play random soups, and count the objects that they leave, or on a board how they end.

    The keywords are the options of `lifeplus search`. With `db` the census is kept in that file, and the same call
    resumes it after an error or Ctrl-C. With no `seed` it takes the database's, or a random one.
    """
    run = Search(
        soups,
        rule,
        size,
        edge,
        colours,
        seed=seed,
        symmetry=symmetry,
        soup_size=soup_size,
        density=density,
        db=db,
        workers=workers,
        scheduler=scheduler,
        keep_going=keep_going,
        csv=csv,
        html=html,
    )
    with closing(run):
        deque(run.play(), maxlen=0)
        findings = run.findings()
    run.export(findings)
    return Census.of(findings)


class Search:
    """It checks every option before it touches a file, and holds its workers and its database until it is closed."""

    def __init__(
        self,
        soups: int,
        rule: str | Rule | World | None,
        size: str | Sequence[int | None] | None,
        edge: str | None,
        colours: int | None,
        *,
        seed: str | int | None,
        symmetry: str | None,
        soup_size: str | int | Sequence[int] | None,
        density: float | None,
        db: PathLike | None,
        workers: int | None,
        scheduler: str | None,
        keep_going: bool,
        csv: PathLike | None,
        html: PathLike | None,
    ) -> None:
        self._soups, self._keep_going = whole_number(soups, "the number of soups", least=1), keep_going
        if self._soups > MOST_SOUPS:
            raise LifeError("the number of soups must be at most 10^15")
        if workers is not None and scheduler is not None:
            raise LifeError("give workers for this machine or a scheduler for a cluster, not both")
        path, self._csv, self._html = _files(db, csv, html)
        with rules_given([stored_rule(path, rule) if path and rule and isinstance(rule, str) else None]):
            world = _searchable(WorldChoice.from_keywords(rule, size, edge, colours).resolved())
        self._spec = _spec(world, os.urandom(4).hex() if seed is None else seed, soup_size, density, symmetry)
        with ExitStack() as opened:
            self._workers: Workers = Threads(workers) if scheduler is None else Cluster(scheduler)
            opened.callback(self._workers.close)
            self._database = opened.enter_context(closing(Database(path)))
            if seed is None and (earlier := self._database.spec()):
                self._spec = _spec(world, earlier.seed, soup_size, density, symmetry)
            self._database.begin(self._spec)
            self._opened = opened.pop_all()

    def play(self) -> Iterator[int]:
        """Yields how many soups the census holds: at first, and after each batch."""
        if (held := self._database.tally().soups) > self._soups:
            note(f"The census holds {held:,} soups already, and all of them are shown.")
        return search(self._spec, self._soups, self._database, self._workers, self._keep_going)

    def findings(self) -> Findings:
        """So far."""
        return Findings(self._spec, self._database.tally())

    def export(self, findings: Findings) -> None:
        for path, text in (self._csv, Census.as_csv), (self._html, Census.as_html):
            if path:
                with replacing(path) as stream:
                    stream.write(text(Census.of(findings)).encode())

    def close(self) -> None:
        self._opened.close()


def _files(*names: PathLike | None) -> list[Path | None]:
    given = [name for name in names if name is not None]
    for name in given:
        check_writable(name)
    if len({os.path.realpath(name) for name in given}) < len(given):
        raise LifeError("the database, the CSV and the HTML must be different files")
    return [None if name is None else Path(name) for name in names]


def _searchable(world: World) -> World:
    if not (world.space.board or can_be_split(world.rule)):
        raise LifeError(f"objects are not told apart under {world.rule}, so search it on a board, such as --size 64x64")
    return world


def _spec(
    world: World, seed: str | int, size: str | int | Sequence[int] | None, density: float | None, symmetry: str | None
) -> SoupSpec:
    """From values of any type that a program might pass."""
    if not isinstance(seed, str | Integral):
        raise LifeError(f"the seed must be text or a whole number, not {quoted(seed)}")
    if not isinstance(density, Real | None):
        raise LifeError(f"the density must be a number from 0 to 1, not {quoted(density)}")
    sides = size if isinstance(size, str | None) else _size_text(size)
    share = None if density is None else float(density)
    return SoupSpec.of(world, str(seed), sides, share, None if symmetry is None else str(symmetry))


def _size_text(size: int | Sequence[int]) -> str:
    if isinstance(size, int | Real):
        return str(whole_number(size, "a soup's side", least=1))
    return format_size(parse_size(size))
