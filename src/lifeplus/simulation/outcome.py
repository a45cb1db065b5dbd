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
    """How a game ended. Fields that do not apply are None. Later releases may add kinds."""

    kind: str
    """`extinct`, `still`, `periodic`, `moving`, `settled`, or `limit` if no end was found."""
    since: int | None = None
    """The first generation of the final behaviour."""
    period: int | None = None
    """The least period."""
    shift: Point | None = None
    """How far a moving pattern goes in a period."""
    reason: str | None = None
    """Which limit it was: `generations`, `seconds`, `population`, `memory`, `interrupted`, or `identify`'s `work`."""

    @classmethod
    def repeating(cls, since: int, period: int, shift: Point) -> "Outcome":
        """Return the outcome of a game that comes back after `period`, moved by a `shift` that may be zero."""
        kind = "moving" if any(shift) else "still" if period == 1 else "periodic"
        return cls(kind, since, period, shift if any(shift) else None)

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
