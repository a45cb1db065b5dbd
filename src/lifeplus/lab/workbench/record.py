"""The last lines of the game record, on a board that chess notation covers."""

from contextlib import suppress

from lifeplus.base.budget import Limits, OverBudgetError, counting
from lifeplus.lab.workbench.runner import last_step
from lifeplus.lab.workbench.scene import Scene
from lifeplus.lab.workbench.segment import Segment
from lifeplus.simulation import Simulation
from lifeplus.universe import Step

_WORK_TO_FILL_IN = 0.5


def latest_steps(scene: Scene, count: int, fills_in: bool) -> list[Step]:
    """Return the last `count` steps, with the oldest first.

    A jump or a reload skips steps. With `fills_in`, those are played again if that is quick.
    """
    last = scene.now.generation
    first, steps = max(scene.first_generation, last - count + 1), list[Step | None]()
    stops = [*(segment.start.generation for segment in scene.segments[1:]), last + 1]
    with counting(Limits(_WORK_TO_FILL_IN)):
        for segment, stop in zip(scene.segments, stops, strict=True):
            generations = range(max(first, segment.start.generation), stop)
            if fills_in and not all(_is_whole(segment, generation) for generation in generations):
                with suppress(OverBudgetError, MemoryError):
                    _replay(segment, generations)
            steps += map(segment.recorded, generations)
    return [step for step in steps if step]


def _is_whole(segment: Segment, generation: int) -> bool:
    """Whether a step is recorded in full. The last step of a longer frame lacks its counts of births at the walls."""
    step, space = segment.recorded(generation), segment.start.space
    needs_counts = generation > segment.start.generation and space is not None and space.has_walls
    return step is not None and not (needs_counts and step.imaginary is None)


def _replay(segment: Segment, generations: range) -> None:
    before = max(generations[0] - 1, segment.start.generation)
    simulation = Simulation(segment.checkpoints_up_to(before)[-1])
    simulation.step(before - simulation.generation)
    while simulation.generation < generations[-1]:
        earlier = simulation.position
        simulation.step()
        step, births = last_step(earlier, simulation.position)
        assert step
        segment.add_to_record(step, births)
    segment.add_to_record(Step(segment.start), None)
