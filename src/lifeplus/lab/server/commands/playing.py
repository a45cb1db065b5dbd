"""Commands that play the game, and that go forwards or back in it."""

from typing import Annotated, Literal

from pydantic import Field

from lifeplus.base.errors import Message
from lifeplus.base.quantities import parse_count, whole_number
from lifeplus.lab.server.commands.tab import Line, Tab, command

Speed = Annotated[float, Field(ge=0.1, le=1e9)] | Literal["max", "doubling"]


@command
def play(tab: Tab) -> None:
    tab.bench.play()


@command
def pause(tab: Tab) -> None:
    tab.bench.pause()


@command
def settings(tab: Tab, speed: Speed, pause_at_end: bool) -> None:
    tab.bench.pauses_at_end = pause_at_end
    tab.bench.set_speed(speed)


@command
def step(tab: Tab, by: int) -> None:
    tab.bench.step(whole_number(by, Message("the number of generations"), least=None))


@command
def go_to(tab: Tab, generation: Line) -> None:
    tab.bench.go_to(parse_count(generation, Message("the generation")))


@command
def catch_up(tab: Tab, generation: Line) -> None:
    tab.bench.catch_up(parse_count(generation, Message("the generation")))


@command
def reset(tab: Tab) -> None:
    tab.bench.reset()
