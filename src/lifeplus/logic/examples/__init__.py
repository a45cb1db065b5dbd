"""The named machines that are compiled from the formulas in this folder."""

from functools import cache
from pathlib import Path

from lifeplus.base.errors import Message
from lifeplus.logic.compiling import compile_formula
from lifeplus.logic.machinery import Machine


@cache
def adder() -> Machine:
    about = Message("Adds the numbers a and b, of four bits each, and gives their sum in five.")
    return compile_formula(_formula("adder"), "4-bit-adder", about, on_by_default=("a1", "a2", "b0", "b1", "b2"))


@cache
def computer() -> Machine:
    about = Message("An 8-bit computer, whose memory holds a program that finds the Fibonacci number 233.")
    return compile_formula(_formula("computer"), "computer", about)


def _formula(name: str) -> str:
    return Path(__file__).with_name(f"{name}.logic").read_text("utf-8")
