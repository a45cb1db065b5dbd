"""How a run ended."""

from dataclasses import dataclass, field

from lifeplus.base.box import Point
from lifeplus.base.errors import Message
from lifeplus.base.quantities import every

_REASONS = {
    "generations": Message("the limit of generations was reached"),
    "seconds": Message("the time ran out"),
    "work": Message("the limit of work was reached"),
    "population": Message("the population passed its limit"),
    "memory": Message("the pattern outgrew the memory limit"),
    "interrupted": Message("it was interrupted"),
    "growth": Message("it grows for ever"),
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
    """Which limit it was: `generations`, `seconds`, `population`, `memory` or `interrupted`.

    `identify` may also give `work`, and the command `run` may give `growth`. `outcomes` may give either.
    """
    objects: dict[str, int] | None = field(default=None, hash=False)
    """The count of each apgcode that is left, commonest first. Only `outcomes` and `collisions` count them."""

    @classmethod
    def repeating(cls, since: int, period: int, shift: Point, objects: dict[str, int] | None = None) -> "Outcome":
        """Return the outcome of a game that comes back after `period`, moved by a `shift` that may be zero."""
        kind = "moving" if any(shift) else "still" if period == 1 else "periodic"
        return cls(kind, since, period, shift if any(shift) else None, objects=objects)

    def as_json(self) -> dict[str, object]:
        """Return the fields. `objects` is left out unless they were counted."""
        return {name: value for name, value in vars(self).items() if name != "objects" or value is not None}

    def __str__(self) -> Message:
        match self.kind:
            case "extinct":
                return Message("extinct at generation {:,}", self.since)
            case "still":
                return Message("still since generation {:,}", self.since)
            case "periodic":
                return Message("periodic, with period {:,}, since generation {:,}", self.period, self.since)
            case "moving":
                return Message(
                    "moving by {} {}, since generation {:,}", self.shift, every(self.period or 1), self.since
                )
            case "settled":
                return Message("settled since generation {:,}: only ash and escaping ships remain", self.since)
        return Message("no end found: {}", _REASONS.get(self.reason or "", self.reason))
