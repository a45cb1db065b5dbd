"""Undo and redo."""

from lifeplus.lab.workbench.scene import Scene

HISTORY_BYTES = 128 << 20
_MAX_STEPS = 500


class History:
    """The scenes that Undo and Redo go to. The oldest are dropped to fit in HISTORY_BYTES, but never the latest."""

    def __init__(self) -> None:
        self.past: list[Scene] = []
        self.future: list[Scene] = []

    def add(self, scene: Scene) -> None:
        """Remember a scene that is about to be changed."""
        self.future = []
        self.past = _trimmed([*self.past, scene])

    def undo(self, present: Scene) -> Scene:
        if not self.past:
            return present
        self.future = _trimmed([*self.future, present])
        return self.past.pop()

    def redo(self, present: Scene) -> Scene:
        if not self.future:
            return present
        self.past = _trimmed([*self.past, present])
        return self.future.pop()


def _trimmed(scenes: list[Scene]) -> list[Scene]:
    counted: set[int] = set()
    total = 0
    for age, scene in enumerate(reversed(scenes)):
        for pattern in scene.patterns():
            if id(pattern.storage) not in counted:
                counted.add(id(pattern.storage))
                total += pattern.storage.nbytes
        if age and (total > HISTORY_BYTES or age == _MAX_STEPS):
            return scenes[-age:]
    return scenes
