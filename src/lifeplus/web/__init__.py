"""Everything that a browser runs: the lab's page, the player, and the Jinja templates of all the HTML that we write.

Other packages reach these files only through this module.
"""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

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
