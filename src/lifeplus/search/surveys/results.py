"""Survey: what a survey found, as a value, and its report."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from lifeplus.base.errors import Message, listed, note
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec, parse_soup_id
from lifeplus.formats import to_text
from lifeplus.formats.apgcode import is_ship
from lifeplus.identification import identify
from lifeplus.jobs.reports import FrozenDict, html_report
from lifeplus.pattern import Pattern
from lifeplus.search.finds import Find, soups_played, stamp_of
from lifeplus.search.surveys.verdicts import DYING, EXPLOSIVE, STABLE, character_of
from lifeplus.search.tally import UNSETTLED, Tally
from lifeplus.world import Rule
from lifeplus.world.rules.named import rule_title

_MOST_PICTURES = 1000


@dataclass(frozen=True)
class SurveyedRule:
    """What a survey found in one rule. Soups are named by ids, which `lifeplus.load` takes."""

    rule: Rule
    character: str
    """`dying`, `stable` or `explosive`."""
    soups: int
    ships: Mapping[str, str]
    """For each apgcode, commonest first, the first soup that made it."""
    emitters: Mapping[str, str]
    """For each code of a gun or a puffer, commonest first, the first soup that made it."""
    counts: Mapping[str, int]
    """How often each of those ships, guns and puffers was made."""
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

    def find(self, code: str) -> Find:
        spec, soup = parse_soup_id(self.ships.get(code) or self.emitters[code])
        return Find(code, self.counts[code], spec, [soup])

    def as_json(self) -> dict[str, object]:
        """Return a line of `lifeplus survey --json`."""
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
        parts = {
            DYING: Message("{:,} dying", found[DYING]),
            STABLE: Message("{:,} stable", found[STABLE]),
            EXPLOSIVE: Message("{:,} explosive", found[EXPLOSIVE]),
        }
        rules = counted(len(self.rules), "rule")
        return Message("{}: {}", rules, listed(parts[one] for one in parts if found[one])) if found else rules

    @property
    def played(self) -> str:
        return soups_played(sum(one.soups for one in self.rules), self._spec)

    def richest_first(self) -> list[SurveyedRule]:
        """Return the stable rules, then the dying, then the explosive. Within each, the most finds come first."""
        order = STABLE, DYING, EXPLOSIVE
        return sorted(self.rules, key=lambda one: (order.index(one.character), -len(one.counts)))

    def as_html(self) -> str:
        """Return what `--html` writes."""
        title, summary = f"Survey from {self.least} to {self.greatest}", [self.characters, self.played]
        values = {"rules": self.richest_first(), "most_pictures": _MOST_PICTURES}
        return html_report(title, summary, "reports/survey.html", rule_title=rule_title, described=described, **values)

    def as_stamps(self) -> list[Pattern]:
        """Return a stamp collection for each of a few rules, which together hold every ship once.

        A pattern has only one rule. So each collection takes the rule with the most ships that are not yet shown.
        """
        rules, stamps, shown = self.richest_first(), [], set[str]()
        while rules and (one := max(rules, key=lambda one: len(one.counts.keys() - shown))).counts.keys() - shown:
            finds = [one.find(code) for code in one.counts if code not in shown]
            stamps.append(stamp_of(finds, finds[0].spec.world, f"Ships of {rule_title(one.rule)}"))
            shown.update(one.counts)
        return stamps

    def as_rle(self) -> str:
        """Return what `-o` writes: the stamp collections, with a blank line after each."""
        if (count := len(stamps := self.as_stamps())) > 1:
            note(
                "The file holds a pattern for each of {:,} rules. Only the first opens, so copy out the others.",
                count,
            )
        return "".join(f"{to_text(stamp)}\n" for stamp in stamps)

    def __repr__(self) -> str:
        return f"<Survey from {self.least} to {self.greatest}, of {self.characters}>"


def described(find: Find) -> str:
    """Return a ship's speed, which its apgcode does not give, or else the kind of find. Its name follows, if any."""
    ship = find.pattern()
    speed = None if ship is None else identify(ship).speed
    return listed(filter(None, (speed or find.in_words, find.name)))
