"""A search from its options to its files, for the library and the command alike."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing

from lifeplus.base.errors import LifeError, note
from lifeplus.formats.files import PathLike, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.objects.limits import can_be_split
from lifeplus.search import options
from lifeplus.search.coordinator import search
from lifeplus.search.database import Database, stored_rule
from lifeplus.search.findings import Findings
from lifeplus.search.results import Census
from lifeplus.search.runs import Run
from lifeplus.world import RuleSources, World, WorldChoice
from lifeplus.world.rules import Rule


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
    return Census.of(run.complete())


class Search(Run[Findings]):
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
        self._soups, self._keep_going = options.soup_count(soups), keep_going
        path, self._csv, self._html = options.files((db, FileKind.CENSUS), (csv, FileKind.TABLE), (html, FileKind.PAGE))
        sources = RuleSources([stored_rule(path, rule) if path and rule and isinstance(rule, str) else None])
        world = _searchable(WorldChoice.from_keywords(rule, size, edge, colours, sources).resolved())
        self._spec = options.soup_spec(
            world, os.urandom(4).hex() if seed is None else seed, soup_size, density, symmetry
        )
        with ExitStack() as opened:
            self._workers = opened.enter_context(closing(options.workers_for(workers, scheduler)))
            self._database = opened.enter_context(closing(Database(path)))
            if seed is None and (earlier := self._database.spec()):
                self._spec = options.soup_spec(world, earlier.seed, soup_size, density, symmetry)
            self._database.begin(self._spec)
            options.note_unusual_seed(self._spec)
            self._opened = opened.pop_all()

    def play(self) -> Iterator[int]:
        """Yields how many soups the census holds: at first, and after each batch."""
        if (held := self._database.tally().soups) > self._soups:
            note(f"The census holds {held:,} soups already, and all of them are shown.")
        return search(self._spec, self._soups, self._database, self._workers, self._keep_going)

    def findings(self) -> Findings:
        return Findings(self._spec, self._database.tally())

    @staticmethod
    def has_soups(findings: Findings) -> bool:
        return findings.tally.soups > 0

    def export(self, findings: Findings) -> None:
        for path, kind, text in (self._csv, FileKind.TABLE, Census.as_csv), (self._html, FileKind.PAGE, Census.as_html):
            if path:
                with replacing(path, kind) as stream:
                    stream.write(text(Census.of(findings)).encode())


def _searchable(world: World) -> World:
    if not (world.space.board or can_be_split(world.rule)):
        raise LifeError(f"objects are not told apart under {world.rule}, so search it on a board, such as --size 64x64")
    return world
