"""Printing a circuit as CUDA. `step.cu` walks the board, and this package prints the rule's part of that walk."""

from functools import lru_cache
from importlib import resources
from typing import NamedTuple

from lifeplus.compiler.circuit import Circuit
from lifeplus.compiler.cuda.stage import Stage

_WORD_CHOICES = (4, 2, 1)
_MOST_GENERATIONS = 8  # by then the memory is idle, and more would only widen the margins
_CARRIED_REGISTERS = 128  # of a thread's 255; the rest are for the rows in flight
_INSTRUCTIONS_PER_TURN = 600  # a longer loop is slow to compile, and outgrows the instruction cache


class StepSource(NamedTuple):
    text: str
    """The source of the kernels `step_once`, `step_many` and `wrap_ghosts`. It needs `board.cu` ahead of it."""
    words: int
    """How many words of a row each thread takes."""
    generations: int
    """How many generations one launch of `step_many` steps."""
    instructions: int
    """About how many instructions a word costs in each generation."""


@lru_cache(maxsize=64)
def step_source(circuit: Circuit, wraps: bool) -> StepSource:
    """Give each thread as many words, and then each launch as many generations, as fit in registers.

    A volume takes one generation a launch. A thread steps only one sheet, and a second generation would need three.
    """
    single = Stage(circuit, 1)
    room = max(1, min(_CARRIED_REGISTERS // max(single.carried, 1), _INSTRUCTIONS_PER_TURN // single.instructions))
    is_2d = circuit.dimensions == 2
    words = next((words for words in _WORD_CHOICES if words * (4 if is_2d else 2) <= room), 1)
    generations = min(room // words, _MOST_GENERATIONS) if is_2d else 1
    constants = {
        "PLANES": circuit.planes,
        "SHEETS": 1 if is_2d else 3,
        "WORDS": words,
        "GENERATIONS": generations,
        "WRAPS": int(wraps),
        "UNROLLED": 3 if single.instructions <= _INSTRUCTIONS_PER_TURN // 4 else 1,
    }
    head = "".join(f"constexpr int {name} = {value};\n" for name, value in constants.items())
    walk = (resources.files(__name__) / "step.cu").read_text("utf-8").replace("@STAGE@", Stage(circuit, words).text)
    return StepSource(head + walk, words, generations, single.instructions)
