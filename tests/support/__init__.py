"""What the tests share: the oracle, random games, and recorded results."""

from pathlib import Path

DATA = Path(__file__).parent
