"""Commands of the Find tab. A tab runs one search at a time, and a new search stops the last."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from lifeplus.lab.server.commands.tab import BackgroundJob, Tab, command
from lifeplus.lab.server.finding.questions import Question, plan_for
from lifeplus.lab.server.finding.search import Search
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import documents


@command
def find(tab: Tab, question: Question, is_still: bool = False) -> BackgroundJob:
    """Search with the board's present world and cells. `is_still` asks for pictures that do not play."""
    stop_finding(tab)
    tab.search = tab.last_result = None
    tab.search = Search(plan_for(question, tab.bench.scene), is_still, tab.turn_to_search)
    return tab.search.run


@command
def find_progress(tab: Tab, skip: Annotated[int, Field(ge=0)] = 0) -> BackgroundJob | None:
    return partial(tab.search.report, skip) if tab.search else None


@command
def stop_finding(tab: Tab) -> None:
    if tab.search:
        tab.search.stop()


@command
def open_found(tab: Tab, document: str, play: bool) -> Json:
    """Open a result. It may have taken long to find, so it counts as the user's own work.

    Results of one search that are opened one after another are one step of undo, which goes back to the drawing.
    """
    scene, found = tab.bench.scene, replace(documents.from_document(document), is_edited=True)
    amends = scene.segment.serial == tab.last_result and not scene.unknown
    tab.bench.open(found, play, amends)
    tab.last_result = found.segment.serial
    return {"replacedWork": scene.is_edited and not amends}
