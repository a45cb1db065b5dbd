"""Workbench: one scene, its history, and the thread that plays it."""

import threading
from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from lifeplus.base.errors import LifeError, Message, cause_of
from lifeplus.lab.workbench import active_game
from lifeplus.lab.workbench.history import History
from lifeplus.lab.workbench.runner import Advance, Runner, Speed, UnwantedError, interval
from lifeplus.lab.workbench.scene import Scene
from lifeplus.simulation import advanced
from lifeplus.world import Edge

FAULT = Message("lifeplus failed at this; its terminal has the details")


class Workbench:
    """Edits and plays a scene. Apart from `catch_up`, no method waits for stepping or for a compiler.

    A thread steps a copy of the game, and hands over whole generations as immutable patterns. An edit or a pause acts
    on the last of those. A thread whose work has become stale is detached, and ends when it notices.
    """

    def __init__(self, scene: Scene, changed: Callable[[], None], failed: Callable[[str], None]) -> None:
        """The stepping thread calls `changed` after each frame, and `failed` with a message if it has to stop."""
        self.scene, self.history = scene, History()
        self.playing, self.pauses_at_end = False, True
        self.speed: Speed = 30
        self.goal: int | None = None
        """The generation to which a jump is going, if one is under way."""
        self.engine: str | None = None
        self.lock = threading.Condition()
        self._changed, self._failed = changed, failed
        self._thread: threading.Thread | None = None
        self._stepping = False
        self._runner: Runner | None = None
        self._gesture: int | None = None
        self._last_turn = 0.0  # an edit replaces the thread but not this, so edits do not hurry the game

    @property
    def progress(self) -> tuple[int, int] | None:
        """The generation that a jump has reached, and its goal; or None if there is no jump. It takes no lock."""
        runner, goal = self._runner, self.goal
        if runner is None or (goal is None and not (self._stepping and self.speed == "doubling")):
            return None
        return runner.reached, runner.goal if goal is None else goal

    def edit(self, change: Callable[[Scene], Scene], gesture: int | None = None) -> None:
        """Apply an edit without pausing the game. Edits with the same `gesture` make one step of undo."""
        with self.lock:
            before = self.scene
            after = change(before)
            if after is before:
                return
            if gesture is None or gesture != self._gesture:
                self.history.add(before)
            self._show(after)
            self._gesture = gesture

    def amend(self, change: Callable[[Scene], Scene]) -> None:
        """Apply an edit that belongs to the one before, so that one step of undo takes back both."""
        with self.lock:
            self._show(change(self.scene))

    def adjust(self, change: Callable[[Scene], Scene]) -> None:
        """Change the scene but not its cells, with no step of undo."""
        with self.lock:
            self.scene = change(self.scene)

    def open(self, scene: Scene, playing: bool = False, amends: bool = False) -> None:
        """Show another scene. With `amends`, Undo will skip the scene that is replaced."""
        with self.lock:
            self._set_playing(playing and not scene.game)
            (self.amend if amends else self.edit)(lambda _: scene)

    def undo(self) -> None:
        with self.lock:
            self.pause()
            self._show(self.history.undo(self.scene))

    def redo(self) -> None:
        with self.lock:
            self.pause()
            self._show(self.history.redo(self.scene))

    def play(self) -> None:
        with self.lock:
            self._check_no_game()
            self.pause()
            self._set_playing(True)
            self._wake()

    def pause(self) -> None:
        with self.lock:
            if self._stepping or self.goal is not None:
                self._detach()
            self.playing, self.goal = False, None

    def set_speed(self, speed: Speed) -> None:
        with self.lock:
            self.speed = speed
            self.lock.notify_all()

    def step(self, generations: int) -> None:
        """Step forwards or back. Requests that come faster than they can be met add up.

        A step back from the first generation is an edit, which winds the ships back.
        """
        with self.lock:
            if self.scene.game and generations < 0:
                return self.open(active_game.before_last_moves(self.scene, -generations))
            base = self.scene.now.generation if self.goal is None else self.goal
            if generations < 0 and self.scene.now.generation == base == self.scene.first_generation:
                self.pause()
                return self.edit(lambda scene: scene.rewound(-generations))
            return self.go_to(max(base + generations, self.scene.first_generation))

    def reset(self) -> None:
        with self.lock:
            if self.scene.game:
                return self.open(active_game.restarted(self.scene))
            self.pause()
            if origin := self.scene.origin:
                start = replace(Scene.of(origin), is_edited=self.scene.is_edited, guide_step=self.scene.guide_step)
                self.edit(lambda scene: replace(start, unknown=scene.unknown).as_fork_of(scene, is_copy=True))
            elif self.scene.now.generation > self.scene.first_generation:
                self.edit(lambda scene: scene.without_edits_after(scene.first_generation))
            return None

    def go_to(self, generation: int) -> None:
        with self.lock:
            self._check_no_game()
            scene = self.scene
            if generation < scene.first_generation:
                raise LifeError("this game starts at generation {:,}", scene.first_generation)
            if self.goal is None or not scene.now.generation <= self.goal <= generation:
                self.pause()
            if generation < scene.segment.start.generation:
                self.edit(lambda scene: scene.without_edits_after(generation))
            elif generation < scene.now.generation:
                self._detach()
            self.goal = None if generation == self.scene.now.generation else generation
            self._wake()

    def catch_up(self, generation: int) -> None:
        """Go to a generation before returning, so that an edit that is sent again meets the cells it was made on."""
        with self.lock:
            self.pause()
            scene = self.scene
        if scene.game or generation == scene.now.generation or generation < scene.first_generation:
            return
        scene = scene.without_edits_after(generation) if generation < scene.now.generation else scene
        there = scene.at(advanced(scene.now, generation - scene.now.generation))
        with self.lock:
            self._show(there)

    def close(self) -> None:
        with self.lock:
            self.pause()
            self._detach()

    @property
    def _interval(self) -> float:
        return interval(self.speed, self.scene.tick)

    def _set_playing(self, playing: bool) -> None:
        """Start or stop playing. The first frame is due at once."""
        self.playing, self._last_turn = playing, perf_counter() - self._interval

    def _check_no_game(self) -> None:
        if self.scene.game:
            raise LifeError("in the active game the board steps after each move; leave the game to play on")

    def _show(self, scene: Scene) -> None:
        if scene.segment is not self.scene.segment:
            self.scene.segment.forget()
        scene.segment.keep(scene.now)
        self.scene, self.goal, self._gesture = scene, None, None
        self._detach()
        self._wake()

    def _detach(self) -> None:
        self._thread, self._runner, self._stepping = None, None, False
        self.lock.notify_all()

    def _wake(self) -> None:
        if self._thread is None and (self.playing or self.goal is not None):
            self._thread = threading.Thread(target=self._run, name="lifeplus-runner", daemon=True)
            self._thread.start()
        self.lock.notify_all()

    def _run(self) -> None:
        thread = threading.current_thread()

        def wanted() -> bool:
            return self._thread is thread

        runner = None
        try:
            while True:
                with self.lock:
                    self._wait_for_turn(wanted)
                    if not wanted():
                        return
                    self._stepping, scene, goal, speed = True, self.scene, self.goal, self.speed
                now = scene.now.generation
                runner = runner or Runner(scene.segment, now if goal is None else min(now, goal), wanted)
                with self.lock:
                    self._runner = runner if wanted() else self._runner
                advance = (
                    runner.played(speed, scene.tick) if goal is None else runner.sought(goal, replaying=goal < now)
                )
                with self.lock:
                    if not wanted():
                        return
                    self._take(advance)
                self._changed()
        except UnwantedError:
            return
        except Exception as error:
            with self.lock:
                if wanted():
                    self.close()
                    cause = cause_of(error) if isinstance(error, LifeError | MemoryError) else FAULT
                    self._failed(Message("stopped at generation {:,}: {}", self.scene.now.generation, cause))
            if not isinstance(error, LifeError | MemoryError):
                raise

    def _wait_for_turn(self, wanted: Callable[[], bool]) -> None:
        """Wait until there is stepping to do. A turn counts from when it was due, so small delays do not add up."""
        while wanted() and self.goal is None:
            due = self._last_turn + self._interval
            if self.playing and perf_counter() >= due:
                self._last_turn = max(due, perf_counter() - self._interval)
                return
            self.lock.wait(due - perf_counter() if self.playing else None)

    def _take(self, advance: Advance) -> None:
        before, segment, generation = self.scene, self.scene.segment, advance.pattern.generation
        had_ended = before.outcome is not None
        self._stepping, self.engine = False, advance.engine
        segment.keep(advance.pattern)
        segment.outcome = segment.outcome or advance.outcome
        if advance.step:
            segment.add_to_record(advance.step, advance.births)
        if self.goal is None or generation == self.goal or generation > before.now.generation:
            self.scene = before.at(advance.pattern)
        if generation == self.goal:
            self.goal = None
        if self.pauses_at_end and not had_ended and self.scene.outcome and not _is_worth_watching(self.scene):
            self.playing = False


def _is_worth_watching(scene: Scene) -> bool:
    """Whether the ending is what the user came to see, such as a ship, or an oscillator from the library."""
    outcome = scene.outcome
    if outcome is None or outcome.kind != "periodic":
        return outcome is not None and outcome.kind == "moving"
    is_exhibit = scene.library_name is not None and outcome.since == scene.first_generation
    return is_exhibit or scene.machine is not None or scene.world.space.edge is Edge.REFLECT
