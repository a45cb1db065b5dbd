"""Machines compiled from formulas."""

import json
from collections.abc import Iterator

from bench.measuring import LIFEPLUS, Row, process, timed
from lifeplus.logic import build, machine

TICKS_TO_HALT = 111


def rows() -> Iterator[Row]:
    adder = machine("4-bit-adder").formula or ""
    for bits in 4, 16, 64, 128:
        formula = adder.replace("0..3", f"0..{bits - 1}").replace("[4]", f"[{bits}]")
        seconds = timed(lambda formula=formula: build(formula))
        yield Row(f"Compiling an adder of {bits} bits", build(formula).about, seconds, "s", at_most=5)
    run = process([*LIFEPLUS, "logic", "computer", "-g", TICKS_TO_HALT * machine("computer").tick, "--json"])
    last = json.loads(run.output)
    if (last["outputs"]["halted"], last["numbers"]["acc"]) != (True, 233):
        raise RuntimeError(f"the computer should have halted with 233: {last['numbers']}")
    measured = f"{TICKS_TO_HALT} ticks, {run.peak_bytes / 1e9:.1f} GB"
    yield Row("The computer's whole program, whole process", measured, run.seconds, "s", at_most=60)
