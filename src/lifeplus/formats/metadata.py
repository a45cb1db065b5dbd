"""What a file that we write says besides its cells: its name and comments, its world, its rule file and its size."""

from lifeplus.base.box import MAX_COORDINATE, Box, hull
from lifeplus.position import Arrangement, Placement
from lifeplus.world import Edge, Space, World
from lifeplus.world.rules import LIFE, parse_rule
from lifeplus.world.rules.rule import colours_for

EXTENSION_VERSION = 1
"""The version of what we add to Golly's formats: colours, and world strings that Golly cannot spell."""


def metadata_lines(pattern: Arrangement, name: str = "#N ", author: str = "#O ", comment: str = "#C ") -> list[str]:
    """The name, the author and the comments. Every line has its tag, so that no text can pass for cells."""
    titles = [tag + " ".join(_lines(text)) for tag, text in ((name, pattern.name), (author, pattern.author)) if text]
    return titles + [(comment + line).rstrip() for text in pattern.comments for line in _lines(text)]


def _lines(text: str) -> list[str]:
    return text.replace("\0", "").splitlines() or [""]


def tagged_lines(pattern: Arrangement) -> list[str]:
    """The pattern's rule file, if it has one, with `#@` before each line. Golly takes these lines for comments."""
    definition = pattern.rule and pattern.rule.definition
    return [f"#@{line}" for line in definition.rstrip().split("\n")] if definition else []


def stated_world(pattern: Arrangement) -> World:
    """The pattern's own world, or else the format's default world with enough colours for the pattern."""
    if pattern.world:
        return pattern.world
    rule = LIFE if pattern.dimensions == 2 else parse_rule("3D5..7/6")
    colours = colours_for(max(pattern.populations, default=1)) if pattern.storage.planes > 1 else 1
    return World(rule.with_colours(colours), Space.unbounded(pattern.dimensions))


def extension_keys(world: World) -> list[str]:
    """The setting that marks a 2D file whose world Golly cannot spell."""
    return [f"Lifeplus={EXTENSION_VERSION}"] if world.rule.colours > 1 or world.space.edge is Edge.REFLECT else []


def written_box(pattern: Arrangement) -> Box:
    """Return the box that a file describes. Its sides are 0 if the pattern has no cells and no frame.

    The box includes the frame if the frame holds all the cells or decides their position. Otherwise it is the bounds.
    """
    frame, bounds = pattern.frame, pattern.bounds
    is_crossable = frame is not None and max(frame.size) <= 2 * MAX_COORDINATE + 1  # one run of RLE can cross it
    if frame and is_crossable and (pattern.placement is Placement.CENTRED or frame.holds(bounds or frame)):
        bounds = hull(frame, bounds)
    return bounds or Box.at([0] * pattern.dimensions, [0] * pattern.dimensions)
