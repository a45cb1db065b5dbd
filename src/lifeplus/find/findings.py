"""What a search found, as a value and as reports."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from lifeplus.base.errors import Message, as_sentence, note
from lifeplus.base.quantities import counted
from lifeplus.jobs.reports import html_report
from lifeplus.pattern import Pattern
from lifeplus.search.stamps import stamp
from lifeplus.world import World
from lifeplus.world.rules.named import rule_title

MOST_SHOWN = 200  # in a report or a stamp collection


@dataclass(frozen=True)
class Result:
    pattern: Pattern
    description: str
    details: Mapping[str, Any]
    """The figures that the kind of search adds to the result's JSON."""

    def as_json(self) -> dict[str, object]:
        return {"rle": self.pattern.to_text(), "description": self.description, **self.details}


@dataclass(frozen=True, repr=False)
class Findings:
    """The results of one search, best first. Every result has been played and checked."""

    title: str
    world: World
    results: Sequence[Result]
    bounds: str
    """What the search covers, in words. The status `none` is a proof within these bounds."""
    is_complete: bool
    """False if the search was stopped before it had done all that was asked."""
    tried: int
    """How many candidates have been played."""
    item: str = "candidate"
    """What `tried` counts."""
    partial: Pattern | None = None
    """The longest front of a ship that a search by rows has met, unless the status is `found`."""

    @property
    def status(self) -> Literal["found", "none", "unfinished"]:
        """A search that was stopped early is `unfinished`, even if it has some results."""
        return "unfinished" if not self.is_complete else "found" if self.results else "none"

    @property
    def patterns(self) -> list[Pattern]:
        return [result.pattern for result in self.results]

    @property
    def world_title(self) -> str:
        """Where the results play, in words. A search whose results each have their own rule says so here."""
        return rule_title(self.world.rule)

    @property
    def summary(self) -> Message:
        found, tried = counted(len(self.results), "result"), counted(self.tried, self.item)
        if self.status == "none":
            return Message("none: there is no result within the bounds; {} tried", tried)
        return Message("{}; {} tried" if self.is_complete else "unfinished: {} so far; {} tried", found, tried)

    def as_json(self) -> dict[str, object]:
        """Return what `--json` prints."""
        return self._json_without_results() | {"results": [result.as_json() for result in self.results]}

    def _json_without_results(self) -> dict[str, object]:
        head = {"status": self.status, "world": str(self.world), "bounds": self.bounds, "tried": self.tried}
        return head if self.partial is None else head | {"partial": self.partial.to_text()}

    def json_pieces(self) -> Iterator[str]:
        """Yield the text of `as_json` one result at a time, so that a long list is never in memory as a whole."""
        yield json.dumps(self._json_without_results() | {"results": []}).removesuffix("]}")
        for number, result in enumerate(self.results):
            yield (", " if number else "") + json.dumps(result.as_json())
        yield "]}"

    def as_html(self) -> str:
        """Return what `--html` writes."""
        title = f"{self.title} in {self.world_title}"
        sentences = [as_sentence(self.summary), f"The bounds: {self.bounds}."]
        shown = {"results": self.results, "partial": self.partial, "most_shown": MOST_SHOWN}
        return html_report(title, sentences, "reports/findings.html", **shown)

    def as_pattern(self) -> Pattern | None:
        """Return what `-o` writes: the only result, or a stamp collection of the best ones."""
        if len(shown := self.results[:MOST_SHOWN]) < 2:
            return shown[0].pattern if shown else None
        if len(shown) < len(self.results):
            note("The stamp collection has only the first {}.", counted(len(shown), "result"))
        if self.world.space.edge:
            note("The results were taken off their board for the stamp collection, and may behave differently there.")
        if shown[0].pattern.generation % self.world.rule.background_period:
            note("The results are of an odd generation, which the stamp collection does not record.")
        return replace(stamp([one.pattern for one in shown], [one.description for one in shown]), name=self.title)

    def __repr__(self) -> str:
        return f"<Findings: {self.title}: {self.summary}>"
