"""The lab's server, as a client that keeps up sees it."""

import tempfile
from collections.abc import Iterator
from os import environ
from time import perf_counter, sleep

from bench.labs import Client, Lab
from bench.measuring import Row, timed

SECONDS = 3
STILL_RUNNING = 15_000  # generations; soon after, the soup is ash and is being checked for having settled
SOUP = "soup", "--soup-size", "2048x2048", "--seed", 1
SCREENS = {"a cell a pixel": ((-500, 500), 0), "two cells across a pixel": ((-448, -28), 1)}


def rows() -> Iterator[Row]:
    with Lab(*SOUP) as lab:
        sleep(15)  # the engines warm up
        for name, (corner, level) in SCREENS.items():
            for speed in 60, "max":
                with lab.client() as client:
                    client.ask("view", corner=corner, size=(1920, 1080), level=level)
                    pace = "flat out" if speed == "max" else "a generation a frame"
                    yield _frame_rate(client, speed, f"2048x2048 soup, 1920x1080 at {name}, {pace}", 60)
        with lab.client() as client:
            yield _answers(client, "while it runs flat out")
    with Lab("soup", "-r", "Orthogonal", "--size", "128x128x128", "--density", 0.1) as lab, lab.client() as client:
        sleep(5)
        yield _frame_rate(client, 60, "128x128x128 soup", 30)
    with (
        tempfile.TemporaryDirectory() as empty,
        Lab(*SOUP, env=environ | {"NUMBA_CACHE_DIR": empty}) as lab,
        lab.client() as client,
    ):
        yield _answers(client, "while the engines compile")


def _start(client: Client, speed: object) -> None:
    client.ask("welcome", play=False)
    client.ask("settings", speed=speed, pause_at_end=False)
    while client.document is None:
        client.receive()
    client.ask("play")
    client.wait_for(lambda status: status["generation"] != "0")


def _frame_rate(client: Client, speed: object, work: str, at_least: int) -> Row:
    _start(client, speed)
    generations, started = set(), perf_counter()
    while (seconds := perf_counter() - started) < SECONDS and max(generations, default=0) < STILL_RUNNING:
        client.receive()
        generations.add(int(client.frame["status"]["generation"]))
    measured = f"{(max(generations) - min(generations)) / seconds:,.0f} generations a second"
    return Row(work, measured, len(generations) / seconds, "new frames a second", at_least)


def _answers(client: Client, when: str) -> Row:
    """From sending a command to the frame that shows its effect."""
    client.ask("view", corner=(0, 0), size=(1920, 1080), level=0)
    _start(client, "max")
    times = []
    for k in range(20):
        for command, fields in ("draw", {"cells": [(k, 0), (k, 1)], "state": 1}), ("pause", {}):
            times.append(timed(lambda: (client.ask(command, **fields), client.wait_for())))  # noqa: B023
            until = perf_counter() + 0.15
            client.ask("play")
            while perf_counter() < until:
                client.receive()
    measured = f"median {1000 * sorted(times)[20]:.0f} ms"
    return Row(f"The slowest of 40 pauses and strokes {when}", measured, 1000 * max(times), "ms", at_most=100)
