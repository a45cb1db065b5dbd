"""Census: what a search found, as a value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn, TypeVar

from lifeplus.base.quantities import counted
from lifeplus.search.findings import Findings
from lifeplus.world import World

_Value = TypeVar("_Value")


class FrozenDict(dict[str, _Value]):
    """Unlike a mapping proxy, it pickles, and `json` takes it."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("results cannot be changed; dict(...) makes a copy that can")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (dict(self),)


@dataclass(frozen=True, repr=False)
class Census:
    """Make one with `lifeplus.census`. Soups are named by ids, which `lifeplus.load` takes."""

    world: World
    seed: str
    soups: int
    objects: Mapping[str, int]
    """The count of each apgcode, commonest first. It is empty where space has edges."""
    endings: Mapping[str, int]
    """How many soups ended in each way, commonest first."""
    samples: Mapping[str, tuple[str, ...]]
    """The first few soups for each object and ending."""
    longest: Mapping[str, int]
    """The lifespans of the longest-lived soups, longest first."""
    emitters_from: int
    """The first soup whose guns and puffers are counted: 0, unless an earlier release began the census."""
    _findings: Findings = field(compare=False)

    @classmethod
    def of(cls, findings: Findings) -> "Census":
        spec, tally = findings.spec, findings.tally
        return cls(
            spec.world,
            spec.seed,
            tally.soups,
            FrozenDict(tally.objects.commonest_first()),
            FrozenDict(tally.endings.commonest_first()),
            FrozenDict({find.code: tuple(find.samples) for find in (*findings.objects, *findings.endings)}),
            FrozenDict(findings.longest),
            tally.emitters_from,
            findings,
        )

    def as_json(self) -> dict[str, object]:
        """What `lifeplus search --json` prints."""
        return self._findings.as_json()

    def as_csv(self) -> str:
        return self._findings.as_csv()

    def as_html(self) -> str:
        from lifeplus.search.report import html_report

        return html_report(self._findings)

    def __repr__(self) -> str:
        kinds = counted(len(self.objects or self.endings), "kind")
        return (
            f"<Census {self.world}: {counted(self.soups, 'soup')}, {kinds} of {'object' if self.objects else 'ending'}>"
        )
