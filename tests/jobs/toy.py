"""A whole kind of search in one module: it looks for the primes below a limit."""

from dataclasses import dataclass
from math import isqrt

from lifeplus.base.errors import LifeError
from lifeplus.base.quantities import whole_number
from lifeplus.jobs.database import Schema
from lifeplus.jobs.job import Job, Progress
from lifeplus.jobs.reports import html_report
from lifeplus.jobs.series import Series


def primes_among(numbers, cancelled):
    return [number for number in numbers if number > 1 and all(number % k for k in range(2, isqrt(number) + 1))]


class Primes(tuple):
    def as_html(self):
        return html_report("Primes", [f"{len(self)} primes < {self[-1] + 1}"])


@dataclass
class PrimesJob(Job[Primes]):
    schema = Schema("prime search", b"Prim", 1, ["CREATE TABLE head (label, tried)", "CREATE TABLE primes (prime)"])
    unit = item = "number"

    limit: int
    label: str = "usual"

    def _read_options(self):
        whole_number(self.limit, "the limit")

    def _start(self):
        self._database.execute("INSERT INTO head VALUES (?, 0)", self.label)

    def _resume(self):
        if self._database.only_row("SELECT label FROM head") != (self.label,):
            raise LifeError("the file holds another search")

    def work(self):
        series = Series(primes_among, self._stored_items(None), self.limit)
        yield Progress(series.done, self.limit, series.done)
        for _ in self._in_batches([series]):
            yield Progress(series.done, self.limit, series.done)

    def _stored_items(self, subject):
        return self._database.only_row("SELECT tried FROM head")[0]

    def _store(self, series, found):
        self._database.execute("UPDATE head SET tried = ?", series.done)
        for prime in found:
            self._database.execute("INSERT INTO primes VALUES (?)", prime)

    def results(self):
        return Primes(prime for (prime,) in self._database.execute("SELECT prime FROM primes ORDER BY rowid"))
