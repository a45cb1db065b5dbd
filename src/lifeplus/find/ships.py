"""The choice between the two searches for a ship."""

from typing import Any

from lifeplus.find.findings import Findings
from lifeplus.find.job import FindJob
from lifeplus.find.periodic import ShipJob
from lifeplus.find.rows.job import RowShipJob
from lifeplus.jobs.job import with_options_of


def ship_job(*arguments: Any, width: int | None = None, **options: Any) -> FindJob:
    """Return the search by rows if there is a width, and otherwise the search within a box."""
    return ShipJob(*arguments, **options) if width is None else RowShipJob(*arguments, width=width, **options)


@with_options_of(RowShipJob)
def ship(*arguments: Any, **options: Any) -> Findings:
    """Find a ship that moves by `shift` in its least period, with every phase in one box of `size`.

    With `width` in place of `size`, the ship moves along one axis and may have any length. The keywords are the options
    of `lifeplus find ship`.
    """
    return ship_job(*arguments, **options).complete()
