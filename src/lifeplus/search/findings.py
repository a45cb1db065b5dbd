"""A census as people read it."""

import csv
import io
from dataclasses import dataclass
from typing import NamedTuple

from lifeplus.base.box import format_size
from lifeplus.base.errors import quoted
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.objects import name_of_object
from lifeplus.search.linear_growth import NAMES
from lifeplus.search.tally import Counts, Tally
from lifeplus.world.rules import name_of

_RARE = 1000  # a rare find is at most one in so many of all that was counted
_MOST_RARE = 10


class Find(NamedTuple):
    code: str
    """An apgcode, or the name of an ending."""
    name: str
    count: int  # type: ignore[assignment]
    share: float
    rare: bool
    samples: list[str]


@dataclass(frozen=True)
class Findings:
    spec: SoupSpec
    tally: Tally

    @property
    def world(self) -> str:
        world = self.spec.world
        title = name_of(world.rule)
        return f"{f'{title} ({world.rule})' if title else world.rule}, {world.space}"

    @property
    def soups(self) -> str:
        return f"{counted(self.tally.soups, 'soup')} of {kind_of_soups(self.spec)}"

    @property
    def objects(self) -> list[Find]:
        return self._finds(self.tally.objects)

    @property
    def endings(self) -> list[Find]:
        return self._finds(self.tally.endings)

    @property
    def longest(self) -> dict[str, int]:
        """The lifespans of the longest-lived soups, by id."""
        return {self.spec.soup_id(soup): lifespan for soup, lifespan in self.tally.longest}

    def _finds(self, counts: Counts) -> list[Find]:
        """Commonest first. The rarest few are marked, with all that tie with them."""
        totals, whole = counts.commonest_first(), counts.totals.total()
        most_for_rare = min(whole // _RARE, max(list(totals.values())[-_MOST_RARE:], default=0))
        return [
            Find(
                code,
                name_of_object(self.spec.world.rule, code) or NAMES.get(code, ""),
                count,
                count / whole,
                count <= most_for_rare,
                [self.spec.soup_id(soup) for soup in counts.samples.get(code, ())],
            )
            for code, count in totals.items()
        ]

    def as_json(self) -> dict[str, object]:
        return {
            "world": str(self.spec.world),
            "seed": self.spec.seed,
            "soups": self.tally.soups,
            "objects": self.tally.objects.commonest_first(),
            "endings": self.tally.endings.commonest_first(),
            "longest": self.longest,
            "samples": {find.code: find.samples for find in (*self.objects, *self.endings)},
            "emitters_from": self.tally.emitters_from,
        }

    def as_csv(self) -> str:
        """A user's text occurs only within ids, so no field can pass for a spreadsheet's formula."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if self.spec.world.space.edge:
            writer.writerow(["ending", "count", "sample"])
            writer.writerows([find.code, find.count, *find.samples[:1]] for find in self.endings)
        else:
            writer.writerow(["apgcode", "count", "name", "sample"])
            writer.writerows([find.code, find.count, find.name, *find.samples[:1]] for find in self.objects)
        return text.getvalue()


def kind_of_soups(spec: SoupSpec) -> str:
    symmetry = f", symmetry {spec.symmetry}" * (spec.symmetry != "none")
    return f"{format_size(spec.size)}, density {spec.density:g}{symmetry}, seed {quoted(spec.seed)}"


def mixed_counting(emitters_from: int) -> str:
    return (
        f"Guns and puffers are counted only from soup {emitters_from:,} on. "
        "An earlier release counted the soups before that, and left any such as unsettled."
    )


def percentage(share: float) -> str:
    return f"{share:.2%}" if share >= 1e-4 else f"1 in {round(1 / share):,}"
