"""A tab's commands, run without a socket."""

import base64

import lifeplus as lp
from lifeplus.base.errors import notes_collected
from lifeplus.lab.server.commands import Tab
from lifeplus.lab.server.status import status
from lifeplus.lab.workbench import Scene, Workbench

AGE_RULE = "@RULE Age\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n3001\n"
AGE_PATTERN = "x = 2, y = 1, rule = Age\nCB!"


class Commands:
    def __init__(self):
        self.bench = Workbench(Scene.of(lp.Pattern.from_cells([])), lambda: None, print)
        self.tab = Tab(self.bench, None)

    def __call__(self, command, /, **fields):
        """Return the command's answer, after any background job has ended."""
        with notes_collected():
            answer = self.tab.dispatch(command, fields)
            return answer() if callable(answer) else answer

    @property
    def scene(self):
        return self.bench.scene

    @property
    def status(self):
        return status(self.bench)[1]

    def advance(self, generations):
        self("catch_up", generation=str(self.scene.now.generation + generations))


def encoded(text):
    return base64.b64encode(text.encode() if isinstance(text, str) else text).decode()
