"""Segment: a stretch of a game between two edits, and what has been worked out about it."""

from collections.abc import Sequence
from itertools import accumulate, count

from lifeplus.base.errors import note
from lifeplus.position import Position
from lifeplus.simulation import Outcome
from lifeplus.simulation.checkpoints import least_needed
from lifeplus.simulation.walls import WallBirths
from lifeplus.universe import Step

MAX_SEGMENTS = 256
_SEGMENT_BYTES = 64 << 20
CHECKPOINT_BYTES = 96 << 20
_MAX_CHECKPOINTS = 48
_MAX_RECORD = 200
_serials = count()


class Segment:
    """Holds a starting pattern, and caches of checkpoints, recorded steps and the ending.

    The caches can be worked out again. They are replaced and never changed in place, so any thread may read them.
    """

    def __init__(self, start: Position, library_name: str | None = None) -> None:
        self.start = start
        self.library_name = library_name
        """The name of the library's pattern or scenario that `start` is. For machines, see `machines.py`."""
        self.serial = next(_serials)
        """A number that no other segment has. When it changes, the page knows that the cells were edited."""
        self.holds_no_edit = False
        """Whether `start` is known to be only what earlier play led to, so that dropping it loses no work."""
        self.outcome: Outcome | None = None
        self.text: str | None = None
        """A cache of `start` as the text that autosaves hold."""
        self.forget()

    def forget(self) -> None:
        self._checkpoints: tuple[Position, ...] = (self.start,)
        self._record: dict[int, tuple[Step, WallBirths | None]] = {self.start.generation: (Step(self.start), None)}

    @property
    def stop(self) -> int | None:
        """The generation by which the ending has shown itself."""
        return (self.outcome.since or 0) + (self.outcome.period or 0) if self.outcome else None

    def checkpoints_up_to(self, generation: int) -> list[Position]:
        """Return the checkpoints at or before that generation, with the oldest first."""
        return [kept for kept in self._checkpoints if kept.generation <= generation]

    def keep(self, pattern: Position) -> None:
        """Add a checkpoint and drop any later ones. Older ones are thinned out, so most lie just behind the present."""
        kept = [*self.checkpoints_up_to(pattern.generation - 1), pattern]
        while len(kept) > 2 and (
            len(kept) > _MAX_CHECKPOINTS or sum(one.storage.nbytes for one in kept[1:]) > CHECKPOINT_BYTES
        ):
            del kept[least_needed([one.generation for one in kept])]
        self._checkpoints = tuple(kept)

    def add_to_record(self, step: Step, births: WallBirths | None) -> None:
        others = [item for item in self._record.items() if item[0] != step.generation]
        self._record = dict([*others[-_MAX_RECORD:], (step.generation, (step, births))])

    def recorded(self, generation: int) -> Step | None:
        return self._record.get(generation, (None, None))[0]

    def wall_births(self, generation: int) -> WallBirths | None:
        """Return the births at the walls in the step that led to that generation, if the step is in the record."""
        return self._record.get(generation, (None, None))[1]


def segments_before(generation: int, segments: Sequence[Segment]) -> Sequence[Segment]:
    """Return the segments that an edit at that generation leaves in the past, as far as the limits allow."""
    earlier = [segment for segment in segments if segment.start.generation < generation]
    kept = latest_segments(earlier[1 - MAX_SEGMENTS :], _SEGMENT_BYTES)
    if len(kept) < len(earlier):
        note("The oldest edits are forgotten, so the game can no longer be wound back that far.")
    return kept


def latest_segments(segments: Sequence[Segment], most_bytes: int) -> Sequence[Segment]:
    """Return the last segment, and as many before it as fit in `most_bytes`.

    Only the oldest are dropped. A gap in the middle would leave a past that never happened.
    """
    totals = accumulate(segment.start.storage.nbytes for segment in segments[-2::-1])
    return segments[-1 - sum(total <= most_bytes for total in totals) :]
