"""What a search and a survey share, so that the library and the command drive both alike."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Generic, TypeVar

Found = TypeVar("Found")


class Run(ABC, Generic[Found]):
    """It checks every option before it touches a file, and holds its workers and its database until it is closed."""

    _opened: ExitStack

    @abstractmethod
    def play(self) -> Iterator[object]:
        """Yields its progress after each batch."""

    @abstractmethod
    def findings(self) -> Found:
        """So far."""

    @staticmethod
    @abstractmethod
    def has_soups(findings: Found) -> bool: ...

    @abstractmethod
    def export(self, findings: Found) -> None:
        """Write the files that the options name. It may be closed by then."""

    def close(self) -> None:
        self._opened.close()

    def complete(self) -> Found:
        """Play to the end, close and export."""
        with closing(self):
            deque(self.play(), maxlen=0)
            findings = self.findings()
        self.export(findings)
        return findings
