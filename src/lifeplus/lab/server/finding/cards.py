"""A result as a card: its words in both languages, a picture that plays, and a document that opens it."""

import base64
from functools import lru_cache

from lifeplus.base.errors import Message, worded_for_lab
from lifeplus.base.quantities import counted
from lifeplus.base.russian import in_russian
from lifeplus.find import Result
from lifeplus.lab.server.finding.questions import Plan, on_the_board
from lifeplus.lab.server.status import Json
from lifeplus.lab.workbench import Scene, documents
from lifeplus.position import Arrangement, Position
from lifeplus.render import animation, pictures
from lifeplus.world import World

_PICTURE_SIDE = 192
_PARENTS_FRAMES_A_SECOND = 1.25


def in_both_languages(message: str) -> dict[str, str]:
    worded = worded_for_lab(message)
    return {"en": worded, "ru": in_russian(worded)}


def card(result: Result, plan: Plan, is_still: bool) -> Json:
    """A card holds all that it needs, so it still opens after the connection that found it has gone."""
    return {
        "words": in_both_languages(result.description),
        "document": documents.to_document(Scene.of(on_the_board(result.pattern, plan))),
        "picture": _picture(Position.of(result.pattern), plan, is_still),
        "plays": plan.generations is None,
        "moves": any(result.details.get("shift", ())),
    }


@lru_cache(maxsize=4)
def partial_card(pattern: Arrangement, world: World) -> Json:
    """Return the card of a ship's front end. It falls apart when it is played, so its picture is still."""
    position = Position.of(pattern, world=world)
    return {
        "words": in_both_languages(Message("the longest partial result, {}", counted(pattern.population, "cell"))),
        "document": documents.to_document(Scene.of(position)),
        "picture": base64.b64encode(pictures.png(position, side=_PICTURE_SIDE)).decode(),
        "plays": False,
        "moves": False,
    }


def _picture(position: Position, plan: Plan, is_still: bool) -> str:
    """Return a picture in base 64. It shows one period, or a parent becoming the drawing."""
    figure = pictures.Figure(position.dimensions, side=_PICTURE_SIDE)
    if is_still:
        data = pictures.png(position, side=_PICTURE_SIDE)
    elif plan.generations:
        data = animation.gif(position, figure, plan.generations + 1, fps=_PARENTS_FRAMES_A_SECOND)
    else:
        data = animation.gif(position, figure)
    return base64.b64encode(data).decode()
