"""Logic machines on the workbench.

A segment's `library_name` says which machine is on its board. It is the name of a machine of the library, or
`formula:` followed by a formula that the user typed.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from lifeplus.base.errors import LifeError
from lifeplus.logic import MACHINES, Machine, build
from lifeplus.position import Arrangement

FORMULA_PREFIX = "formula:"
_LONGEST_NAME = 40


@lru_cache(maxsize=8)
def machine_for(library_name: str | None) -> Machine | None:
    if library_name and library_name.startswith(FORMULA_PREFIX):
        return build(library_name.removeprefix(FORMULA_PREFIX))
    return MACHINES[library_name]() if library_name and library_name in MACHINES else None


def board_of_machine(library_name: str, inputs: Mapping[str, bool]) -> Arrangement:
    """Return the machine's cells at generation 0. A typed formula is named by its first line."""
    if (machine := machine_for(library_name)) is None:
        raise LifeError("there is no machine on the board")
    board = machine.pattern(**inputs)
    if library_name in MACHINES:
        return board
    lines = (" ".join(line.lstrip("# ").split()) for line in str(machine.formula).splitlines())
    name = next(filter(None, lines))
    return replace(board, name=name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…")


def is_spared(machine: Machine | None, before: Arrangement, after: Arrangement) -> bool:
    """Whether there is a machine, and an edit from `before` to `after` changed no cell in it or beside it."""
    box = machine and machine.bounds
    return bool(box and not (after ^ before).cropped(box.grown(2)).population)
