"""What the page is told to save when commands come faster than saves can be made."""

import asyncio
import json

import lifeplus as lp
from lifeplus.lab.server.autosaving import Autosaver
from lifeplus.lab.server.commands import Tab
from lifeplus.lab.workbench import Scene, Workbench, documents


def saves_after(*commands):
    """Saving starts only when all the commands have ended. For each save, its last command and its population."""

    async def saved():
        bench, sent = Workbench(Scene.of(lp.Pattern.from_cells([])), lambda: None, print), asyncio.Queue()
        changed = asyncio.Event()
        saver, dispatch = Autosaver(bench, sent.put, changed), Tab(bench, None).dispatch
        for number, (name, fields) in enumerate(commands, 1):
            saver.begin_command()
            dispatch(name, fields)
            saver.end_command(number)
        changed.set()
        task, messages = asyncio.create_task(saver.run()), []
        while not messages or messages[-1]["done"] < len(commands):
            messages.append(json.loads(await sent.get()))
        task.cancel()
        return [(one["done"], documents.from_document(one["document"]).now.population) for one in messages]

    return asyncio.run(saved())


def dot(x):
    return "draw", {"cells": [[x, 0]], "state": 1}


def test_edits_of_one_drawing_are_saved_together():
    assert saves_after(dot(0), dot(1), dot(2)) == [(3, 3)]


def test_each_drawing_is_saved_as_it_was_left():
    first = dot(0), dot(1), ("undo", {}), dot(2), dot(3), ("select_all", {})
    second = ("erase", {}), dot(0)
    assert saves_after(*first, *second, ("library", {"name": "glider", "play": False})) == [(6, 3), (8, 1), (9, 5)]
