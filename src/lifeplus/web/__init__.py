"""Everything that a browser runs: the lab's page, the player, and the Jinja templates of all the HTML that we write.

Other packages reach these files only through this module.
"""

import json
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_FOLDER = Path(__file__).parent
LAB_FILES = _FOLDER / "page"
"""The folder that the lab's server serves as it is."""

_TEMPLATES = Environment(
    loader=PackageLoader(__name__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def rendered(template: str, /, **values: object) -> Markup:
    """Fill in a file of `web/templates`. Values are escaped unless they are `Markup`, as the result is.

    A lone surrogate, which a file's name may hold, becomes `?`, so that the result can always be written as UTF-8.
    """
    text = _TEMPLATES.get_template(template).render(values)
    return Markup(text.encode(errors="replace").decode())


def player_script(cell_colours: str) -> Markup:
    """Return the script that defines `<lifeplus-player>`. The CSS in `cell_colours` is added to its style sheet."""
    icons = Markup((LAB_FILES / "icons.svg").read_text("utf-8"))
    markup = re.sub(r"\n *", "", rendered("player/inside.html", icons=icons))
    bundle = Markup((_FOLDER / "player.bundle.js").read_text("utf-8"))
    return rendered("player/script.js", bundle=bundle, markup=Markup(json.dumps(markup)), cell_colours=cell_colours)
