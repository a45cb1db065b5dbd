"""One search of the Find tab, which runs beside the game and can be asked how it is going."""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from time import perf_counter

from lifeplus.base.quantities import counted
from lifeplus.find import Findings, Result
from lifeplus.find.job import FindJob
from lifeplus.jobs.job import OutOfTimeError
from lifeplus.lab.server.finding.cards import card, in_both_languages, partial_card
from lifeplus.lab.server.finding.questions import Plan
from lifeplus.lab.server.status import Json

MOST_RESULTS = 20
_SECONDS_BETWEEN_LOOKS = 0.2


class Search:
    """One thread calls `run`. Any other may call `report` and `stop` meanwhile.

    A report's `verdict` is `running`, or the library's `found`, `none` or `unfinished`, or else one of these:

    - `all`: every result within the bounds is shown.
    - `enough`: the search has more results than the page shows, and was stopped for that reason.
    - `garden`: no pattern of any size is a parent. `ancestor` says the same of several generations back.
    """

    def __init__(self, plan: Plan, is_still: bool, turn: threading.Lock) -> None:
        """`turn` is shared by the searches of one tab, so that only one of them works at a time."""
        self._plan, self._is_still, self._turn = plan, is_still, turn
        self._started, self._is_stopped, self._verdict = perf_counter(), False, "running"
        self._job: FindJob | None = None
        self._findings: Findings | None = None
        self._results: dict[object, Result] = {}
        self._cards: list[Json] = []
        self._results_lock, self._cards_lock = threading.Lock(), threading.Lock()

    def stop(self) -> None:
        self._is_stopped = True
        if job := self._job:
            job.cancel()

    def run(self) -> Json:
        """Search to the end, and return the last report."""
        with self._turn:
            findings = self._worked(self._plan.make_job, self._take)
            verdict: str = findings.status if findings else "unfinished"
            if verdict == "none" and self._plan.make_proof:
                proof = self._worked(self._plan.make_proof, lambda _: None)
                if proof and proof.status == "none":
                    self._findings, verdict = proof, "garden" if self._plan.generations == 1 else "ancestor"
        if len(self._results) > MOST_RESULTS:
            verdict = "enough"
        self._verdict = "all" if verdict == "found" and self._plan.lists_all else verdict
        return self.report()

    def _worked(self, make_job: Callable[[], FindJob], take: Callable[[Findings], None]) -> Findings | None:
        """Work through a job, and hand on its findings as they grow. Return None if it was stopped before it began."""
        if self._is_stopped:
            return None
        with closing(make_job()) as job:
            self._job = job
            if self._is_stopped:
                job.cancel()
            due = 0.0
            with suppress(OutOfTimeError):
                for _ in job.work():
                    if perf_counter() > due:
                        take(job.results())
                        due = perf_counter() + _SECONDS_BETWEEN_LOOKS
            self._job = None
            take(findings := job.results())
        return findings

    def _take(self, findings: Findings) -> None:
        self._findings = findings
        self._add(findings.results[: MOST_RESULTS + 1])

    def _add(self, results: Iterable[Result]) -> None:
        with self._results_lock:
            for result in results:
                self._results.setdefault((result.pattern, result.pattern.rule), result)
            if len(self._results) > MOST_RESULTS:
                self.stop()

    def report(self, skip: int = 0) -> Json:
        """Say how the search is going. New results join the end of the list. The first `skip` are left out."""
        verdict, findings, job = self._verdict, self._findings, self._job
        if job and self._plan.lists_all:
            self._add(job.results_under_way(MOST_RESULTS + 1))
        with self._results_lock:
            results = [*self._results.values()][:MOST_RESULTS]
        with self._cards_lock:
            self._cards += [card(result, self._plan, self._is_still) for result in results[len(self._cards) :]]
        return {
            "verdict": verdict,
            "seconds": perf_counter() - self._started,
            "title": findings and in_both_languages(findings.title),
            "world": findings and in_both_languages(findings.world_title),
            "bounds": findings and in_both_languages(findings.bounds),
            "tried": in_both_languages(counted(findings.tried, findings.item)) if findings and findings.tried else None,
            "results": self._cards[skip:],
            "partial": partial_card(findings.partial, findings.world) if findings and findings.partial else None,
        }
