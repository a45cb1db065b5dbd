"""How a run ended."""

from dataclasses import dataclass

from lifeplus.base.box import Point

_REASONS = {
    "generations": "the limit of generations was reached",
    "seconds": "the time ran out",
    "work": "the limit of work was reached",
    "population": "the population passed its limit",
    "memory": "the pattern outgrew the memory limit",
    "interrupted": "it was interrupted",
}


@dataclass(frozen=True)
class Outcome:
    """Fields that do not apply are None. Later releases may add kinds."""

    kind: str
    """`extinct`, `still`, `periodic`, `moving`, `settled`, or `limit` if no end was found."""
    since: int | None = None
    """The first generation of the final behaviour."""
    period: int | None = None
    """The least one."""
    shift: Point | None = None
    """How far a moving pattern goes in a period."""
    reason: str | None = None
    """For a limit: `generations`, `seconds`, `population`, `memory` or `interrupted`; from `identify`, also `work`."""

    def __str__(self) -> str:
        match self.kind:
            case "extinct":
                return f"extinct at generation {self.since:,}"
            case "still":
                return f"still since generation {self.since:,}"
            case "periodic":
                return f"periodic, with period {self.period:,}, since generation {self.since:,}"
            case "moving":
                every = "generation" if self.period == 1 else f"{self.period:,} generations"
                return f"moving by {self.shift} every {every}, since generation {self.since:,}"
            case "settled":
                return f"settled since generation {self.since:,}: only ash and escaping ships remain"
        return f"no end found: {_REASONS.get(self.reason or '', self.reason)}"
