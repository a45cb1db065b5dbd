"""How the reports of a census and of a survey describe what was found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lifeplus.analysis.growth import YL_NAMES, YL_PREFIX
from lifeplus.base.box import format_size
from lifeplus.base.errors import Message, Term, note, quoted
from lifeplus.base.quantities import counted
from lifeplus.catalogue.soup_ids import SoupSpec
from lifeplus.formats import parse
from lifeplus.identification.words import object_in_words
from lifeplus.objects import name_of_object
from lifeplus.pattern import Pattern
from lifeplus.position import Position, moved_into
from lifeplus.search.endings import outcomes
from lifeplus.search.stamps import MOST_PARTS, sheet_of
from lifeplus.search.tally import Counts
from lifeplus.world import World

_RARE_ONE_IN, _MOST_RARE = 1000, 10


@dataclass(frozen=True)
class Find:
    """A kind of object or of ending, and how often it occurred."""

    code: str
    """An apgcode, or the name of an ending."""
    count: int
    spec: SoupSpec
    soups: Sequence[int]
    """The numbers of the first few soups in which it occurred."""
    share: float = 1
    is_rare: bool = False

    @property
    def name(self) -> str:
        return name_of_object(self.spec.world.rule, self.code) or Term(
            YL_NAMES.get(self.code, ""), "emitters", self.code
        )

    @property
    def samples(self) -> tuple[str, ...]:
        return tuple(map(self.spec.soup_id, self.soups))

    @property
    def first_sample(self) -> str:
        return "".join(self.samples[:1])

    @property
    def percentage(self) -> str:
        return f"{self.share:.2%}" if self.share >= 1e-4 else Message("1 in {:,}", round(1 / self.share))

    @property
    def in_words(self) -> str:
        """What an object's code says of it, such as `a period-2 oscillator of 8 cells`."""
        return object_in_words(self.spec.world.rule, self.code)

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.code, self.name, f"{self.count:,} found", self.first_sample)))

    @property
    def has_cells(self) -> bool:
        """The code of a gun, a puffer or a very large object holds no cells."""
        return not self.code.startswith((YL_PREFIX, "ov_"))

    def pattern(self) -> Position | None:
        """Return the object, if its code holds its cells."""
        if not self.has_cells:
            return None
        placed = moved_into(parse(self.code), self.spec.world.in_one_colour.without_edges)
        return replace(placed, name=self.name or self.code)


def finds_of(spec: SoupSpec, counts: Counts) -> list[Find]:
    """Commonest first. The rarest ten, and any that tie with them, are marked if each is at most one in a thousand."""
    totals, whole = counts.commonest_first(), counts.totals.total()
    most_for_rare = min(whole // _RARE_ONE_IN, max(list(totals.values())[-_MOST_RARE:], default=0))
    return [
        Find(code, count, spec, counts.samples.get(code, ()), count / whole, count <= most_for_rare)
        for code, count in totals.items()
    ]


def stamp_of(finds: Sequence[Find], world: World, title: str) -> Pattern:
    """Return the stamp collection of some objects, commonest first. If they are too many, the rarest are kept.

    An object whose code holds no cells is named in a comment, with its soup.
    """
    drawn = [(find, pattern) for find in finds if (pattern := find.pattern())]
    if len(drawn) > MOST_PARTS:
        note("The stamp collection has only the rarest {:,} objects.", MOST_PARTS)
        del drawn[:-MOST_PARTS]
    starts = [pattern for _, pattern in drawn]
    sheet = sheet_of(world.in_one_colour, starts, outcomes(starts), [find.label for find, _ in drawn])
    others = [f"Not shown: {find.label}" for find in finds if not find.has_cells]
    return replace(sheet, name=title, comments=(*sheet.comments, *others))


def soups_played(soups: int, spec: SoupSpec) -> str:
    """Such as `300 soups of 16x16, density 0.5, seed 'a'`."""
    symmetry = "" if spec.symmetry == "none" else Message(", symmetry {}", spec.symmetry)
    options = format_size(spec.size), spec.density, symmetry, quoted(spec.seed)
    return Message("{} of {}, density {:g}{}, seed {}", counted(soups, "soup"), *options)
