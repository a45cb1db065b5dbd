"""Census: what a search found, as a value, and its reports."""

import csv
import io
from collections.abc import Mapping
from dataclasses import dataclass, field

from lifeplus.base.errors import listed
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.jobs.reports import FrozenDict, html_report
from lifeplus.pattern import Pattern
from lifeplus.search.finds import Find, finds_of, soups_played, stamp_of
from lifeplus.search.tally import Tally
from lifeplus.search.upgrade import caveats
from lifeplus.world import World
from lifeplus.world.rules.named import rule_title


@dataclass(frozen=True, repr=False)
class Census:
    """Make one with `lifeplus.census`. Soups are named by ids, which `lifeplus.load` takes."""

    world: World
    seed: str
    soups: int
    objects: Mapping[str, int]
    """The count of each apgcode, commonest first. It is empty where space has edges."""
    endings: Mapping[str, int]
    """How many soups ended in each way, commonest first."""
    samples: Mapping[str, tuple[str, ...]]
    """The first few soups for each object and ending."""
    longest: Mapping[str, int]
    """The lifespans of the longest-lived soups, longest first."""
    emitters_from: int
    """The first soup whose guns and puffers are counted: 0, unless an earlier release began the census."""
    _spec: SoupSpec = field(compare=False)
    _tally: Tally = field(compare=False)

    @classmethod
    def of(cls, spec: SoupSpec, tally: Tally, emitters_from: int) -> "Census":
        finds = *finds_of(spec, tally.objects), *finds_of(spec, tally.endings)
        return cls(
            spec.world,
            spec.seed,
            tally.soups,
            FrozenDict(tally.objects.commonest_first()),
            FrozenDict(tally.endings.commonest_first()),
            FrozenDict({find.code: find.samples for find in finds}),
            FrozenDict({spec.soup_id(soup): lifespan for soup, lifespan in tally.longest}),
            emitters_from,
            spec,
            tally,
        )

    @property
    def title(self) -> str:
        return listed([rule_title(self.world.rule), self.world.space])

    @property
    def played(self) -> list[str]:
        """Sentences that say which soups were counted, and how."""
        return [soups_played(self.soups, self._spec), *caveats(self.emitters_from)]

    def object_finds(self) -> list[Find]:
        return finds_of(self._spec, self._tally.objects)

    def ending_finds(self) -> list[Find]:
        return finds_of(self._spec, self._tally.endings)

    def as_json(self) -> dict[str, object]:
        """Return what `lifeplus search --json` prints."""
        return {
            "world": str(self.world),
            "seed": self.seed,
            "soups": self.soups,
            "objects": dict(self.objects),
            "endings": dict(self.endings),
            "longest": dict(self.longest),
            "samples": {code: list(samples) for code, samples in self.samples.items()},
            "emitters_from": self.emitters_from,
        }

    def as_csv(self) -> str:
        """Return what `--csv` writes. A user's text occurs only within ids, so no field can pass for a formula."""
        writer = csv.writer(text := io.StringIO(), lineterminator="\n")
        if self.world.space.edge:
            writer.writerow(["ending", "count", "sample"])
            writer.writerows([find.code, find.count, find.first_sample] for find in self.ending_finds())
        else:
            writer.writerow(["apgcode", "count", "name", "sample"])
            writer.writerows([find.code, find.count, find.name, find.first_sample] for find in self.object_finds())
        return text.getvalue()

    def as_html(self) -> str:
        """Return what `--html` writes."""
        values = {"census": self, "spec": self._spec, "longest": self._tally.longest}
        return html_report(f"Census of {self.title}", self.played, "reports/census.html", **values)

    def as_stamp(self) -> Pattern:
        """Return what `-o` writes: a stamp collection of the objects."""
        return stamp_of(self.object_finds(), self.world, f"Census of {self.title}: {self.played[0]}")

    def __repr__(self) -> str:
        kinds = f"{counted(len(self.objects or self.endings), 'kind')} of {'object' if self.objects else 'ending'}"
        return f"<Census {self.world}: {counted(self.soups, 'soup')}, {kinds}>"
