"""Rules that are spelled by a name, and look up each next state: rule files, JvN29, LifeHistory and so on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from lifeplus.world.grids import Matrix
from lifeplus.world.rules.neighbourhood import Neighbourhood
from lifeplus.world.rules.rule import Colour, Rule
from lifeplus.world.rules.stepping import Stepping


@dataclass(frozen=True, repr=False)
class TableRule(Rule):
    """Two table rules are equal if they have the same name and the same `definition`."""

    name: str
    states: int = field(compare=False)
    neighbourhood: Neighbourhood = field(compare=False)
    table: Stepping | Callable[[], Stepping] = field(compare=False)
    """The stepping, or a function that builds it when it is first needed."""
    symmetries: Sequence[Matrix] = field(default=(((1, 0), (0, 1)),), compare=False)
    palette: Sequence[Colour] | None = field(default=None, compare=False)
    state_names: Sequence[str] | None = field(default=None, compare=False)
    definition: str | None = field(default=None, hash=False)

    def __str__(self) -> str:
        return self.name

    def _stepping(self) -> Stepping:
        return self.table if isinstance(self.table, Stepping) else self.table()
