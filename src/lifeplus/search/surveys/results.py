"""Survey: what a survey found, as a value."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats.apgcode import is_ship
from lifeplus.search.findings import kind_of_soups
from lifeplus.search.results import FrozenDict
from lifeplus.search.surveys.verdicts import DYING, EXPLOSIVE, STABLE, character_of
from lifeplus.search.tally import UNSETTLED, Tally
from lifeplus.world.rules import Rule


@dataclass(frozen=True)
class SurveyedRule:
    """Soups are named by ids, which `lifeplus.load` takes."""

    rule: Rule
    character: str
    """`dying`, `stable` or `explosive`."""
    soups: int
    ships: Mapping[str, str]
    """For each apgcode, commonest first, the first soup that made it."""
    emitters: Mapping[str, str]
    """Likewise for guns and puffers."""
    counts: Mapping[str, int]
    """Of each of those ships, guns and puffers."""
    endings: Mapping[str, int]
    unsettled: str | None
    """The first soup that never settled. In a stable rule it may hold a replicator."""

    @classmethod
    def of(cls, spec: SoupSpec, tally: Tally) -> "SurveyedRule":
        counts = tally.objects.commonest_first()
        samples = {code: spec.soup_id(tally.objects.samples[code][0]) for code in counts}
        return cls(
            spec.world.rule,
            character_of(tally),
            tally.soups,
            FrozenDict({code: sample for code, sample in samples.items() if is_ship(code)}),
            FrozenDict({code: sample for code, sample in samples.items() if not is_ship(code)}),
            FrozenDict(counts),
            FrozenDict(tally.endings.commonest_first()),
            next(map(spec.soup_id, tally.endings.samples.get(UNSETTLED, ())), None),
        )

    def as_json(self) -> dict[str, object]:
        """A line of `lifeplus survey --json`."""
        return {**vars(self), "rule": str(self.rule)}


@dataclass(frozen=True, repr=False)
class Survey:
    """Make one with `lifeplus.survey`."""

    least: Rule
    greatest: Rule
    rules: tuple[SurveyedRule, ...]
    _spec: SoupSpec = field(compare=False)

    @property
    def characters(self) -> str:
        """Such as `4 rules: 1 stable, 3 explosive`."""
        found = Counter(one.character for one in self.rules)
        parts = [f"{found[character]:,} {character}" for character in (DYING, STABLE, EXPLOSIVE) if found[character]]
        return counted(len(self.rules), "rule") + (": " + ", ".join(parts)) * bool(parts)

    @property
    def played(self) -> str:
        return f"{counted(sum(one.soups for one in self.rules), 'soup')} of {kind_of_soups(self._spec)}"

    def richest_first(self) -> list[SurveyedRule]:
        """Those that explode come last, whatever they made."""
        order = STABLE, DYING, EXPLOSIVE
        return sorted(self.rules, key=lambda one: (order.index(one.character), -len(one.counts)))

    def __repr__(self) -> str:
        return f"<Survey from {self.least} to {self.greatest}, of {self.characters}>"
