"""The catalogue as a static site: an index by class, and for each pattern a picture and a page that plays it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from lifeplus.base.errors import LifeError, quoted
from lifeplus.catalogue import SCENARIOS, Entry, Scenario, entries
from lifeplus.catalogue.russian import in_russian
from lifeplus.formats.files import PathLike, as_path, check_writable, file_errors, replacing
from lifeplus.formats.kinds import FileKind
from lifeplus.render import pictures
from lifeplus.render.palette import DARK
from lifeplus.render.player import bundle
from lifeplus.render.player.contents import check_playable
from lifeplus.render.player.pages import HEAD, element
from lifeplus.universe import Universe

Item = Entry | Scenario

_CARD_SIDE = 168
_LANGUAGES = "en", "ru"
_TITLE = "A gallery of Life", "Галерея «Жизни»"
_LEAD = (
    "Patterns of Conway's Life and its relatives, in 2D and 3D. Choose one to play it.",
    "Фигуры «Жизни» Конвея и родственных игр, плоские и объёмные. Выберите любую, чтобы запустить её.",
)
_BACK = "← The gallery", "← Галерея"
_NOT_PLAYED = "A page cannot play this rule. To watch it:", "Это правило страница запустить не может. Чтобы посмотреть:"
_STYLE = f"""
:root {{ color-scheme: light dark; --card: light-dark(#fff, #212a35); --border: light-dark(#d9d6cc, #323e4c) }}
body {{ margin: 0 auto; padding: 1rem; max-width: 76rem; background: light-dark(#fbfaf7, #171e27);
       color: light-dark(#1c2229, #e7ecf1); font: 15px/1.45 system-ui, sans-serif }}
html[lang=en] [lang=ru]:not(lifeplus-player), html[lang=ru] [lang=en]:not(lifeplus-player) {{ display: none }}
h1, p {{ margin: 0 0 .5rem }} h2 {{ margin: 2rem 0 .75rem }}
a {{ color: light-dark(#0b7a5f, #5ee2b2) }}
small {{ display: block; color: light-dark(#5b646e, #9aa7b4) }}
.language {{ float: right; padding: .6rem }}
nav {{ display: flex; flex-wrap: wrap; gap: .25rem 1rem }}
ul {{ display: grid; grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr)); gap: .75rem; margin: 0; padding: 0 }}
li {{ display: grid }}
li a {{ padding: .6rem; border: 1px solid var(--border); border-radius: .6rem; background: var(--card); color: inherit;
       text-decoration: none }}
li a:hover {{ border-color: light-dark(#0b7a5f, #5ee2b2) }}
li img {{ display: block; width: 100%; aspect-ratio: 1; margin-bottom: .5rem; border-radius: .4rem;
         background: {DARK.field}; object-fit: scale-down }}
img {{ max-width: 100% }}
lifeplus-player {{ margin-bottom: .5rem; height: max(26rem, 100dvh - 8rem) }}
@media (width < 600px) {{ lifeplus-player {{ margin-inline: -1rem; height: max(26rem, 100dvh - 3rem) }} }}
"""
# A choice of language goes from page to page in the address, so that it can be shared too.
_CHOOSE_LANGUAGE = r"""
const [asked, root] = [new URLSearchParams(location.search).get("lang"), document.documentElement];
root.lang = [asked, ...navigator.languages].find((tag) => /^(en|ru)\b/.test(tag))?.slice(0, 2) ?? "en";
function showLanguage(isChosen) {
  document.title = document.querySelector("title").dataset[root.lang];
  if (isChosen) for (const link of document.querySelectorAll("a[href*='.html']")) link.search = `lang=${root.lang}`;
}
addEventListener("DOMContentLoaded", () => {
  showLanguage(asked);
  const player = document.querySelector("lifeplus-player");
  if (!player) return;
  player.lang = root.lang;
  new MutationObserver(() => {
    root.lang = player.lang;
    showLanguage(true);
  }).observe(player, { attributeFilter: ["lang"] });
});
"""
_OTHER_LANGUAGE = (
    '<a class="language" lang="en" href="?lang=ru">RU</a><a class="language" lang="ru" href="?lang=en">EN</a>'
)


def write_gallery(folder: PathLike) -> int:
    """Return the number of patterns. Files of the same names and kinds are replaced, and others are left."""
    root = as_path(folder)
    if root.exists() and not root.is_dir():
        raise LifeError(f"cannot write a gallery in {quoted(root, 200)}: it is not a folder")
    with file_errors("make the folder", quoted(root, 200)):
        root.mkdir(parents=True, exist_ok=True)
    items: list[Item] = [*entries(), *SCENARIOS]
    for name, kind, _ in _files(items):
        check_writable(root / name, kind)
    for name, kind, make in _files(items):
        with replacing(root / name, kind) as stream:
            stream.write(contents.encode() if isinstance(contents := make(), str) else contents)
    return len(items)


def _files(items: list[Item]) -> Iterator[tuple[str, FileKind, Callable[[], str | bytes]]]:
    """Yield each file's name and kind, and a function that makes its contents."""
    yield "player.js", FileKind.SCRIPT, bundle.script
    yield "gallery.css", FileKind.STYLE, lambda: _STYLE
    for item in items:
        yield f"{item.name}.html", FileKind.PAGE, partial(_page_of, item)
        yield f"{item.name}.png", FileKind.PICTURE, partial(_picture_of, item)
    yield "index.html", FileKind.PAGE, partial(_index, items)


def _picture_of(item: Item) -> bytes:
    universe = Universe(item.pattern())
    universe.step(item.best_generation if isinstance(item, Scenario) else 0)
    return pictures.png(universe.pattern, side=_CARD_SIDE)


def _both(english: str, russian: str) -> str:
    return f'<span lang="en">{escape(english)}</span><span lang="ru">{escape(russian)}</span>'


def _words_of(item: Item) -> tuple[str, str]:
    """Its title, and its description with its discoverer."""
    title, about = in_russian(item.name)
    credit = ", ".join(map(str, filter(None, (item.discoverer, item.year)))) if isinstance(item, Entry) else ""
    return _both(item.title, title), f"<small>{_both(item.about, about)}</small><small>{escape(credit)}</small>"


def _document(titles: tuple[str, str], *body: str) -> str:
    english, russian = map(escape, titles)
    title = f'<title data-en="{english}" data-ru="{russian}">{english}</title>'
    head = f'{title}\n<link rel="stylesheet" href="gallery.css">'
    return "\n".join([HEAD, head, f"<script>{_CHOOSE_LANGUAGE}</script>", *body, "</html>\n"])


def _page_of(item: Item) -> str:
    pattern = Universe(item.pattern()).pattern
    back, (title, about) = f'<p><a href="index.html#{item.group}">{_both(*_BACK)}</a></p>', _words_of(item)
    still = f'<img alt="{escape(item.title)}" src="{item.name}.png">'
    titles = item.title, in_russian(item.name)[0]
    try:
        check_playable(pattern)
    except LifeError:
        advice = f"<p>{_both(*_NOT_PLAYED)} <code>lifeplus lab {item.name}</code></p>"
        return _document(titles, _OTHER_LANGUAGE, back, f"<h1>{title}</h1>", still, about, advice)
    player = element(pattern, attributes="autoplay alone", still=still)
    return _document(titles, back, player, f"<p>{about}</p>", '<script src="player.js"></script>')


def _shelves() -> dict[str, tuple[str, str]]:
    """The lab's titles for the classes, in its order."""
    english, russian = (
        dict(re.findall(r'"shelf-([\w-]+)": "(.*)"', (bundle.LAB / f"js/words/{language}.js").read_text("utf-8")))
        for language in _LANGUAGES
    )
    return {group: (title, russian[group]) for group, title in english.items()}


def _index(items: list[Item]) -> str:
    titles = _shelves()
    cards: dict[str, list[str]] = {group: [] for group in titles}
    for item in items:
        (title, about), picture = _words_of(item), f'<img alt="" loading="lazy" src="{item.name}.png">'
        cards[item.group].append(f'<li><a href="{item.name}.html">{picture}<b>{title}</b>{about}</a></li>')
    links = "".join(f'<a href="#{group}">{_both(*titles[group])}</a>' for group in titles)
    shelves = (f'<h2 id="{group}">{_both(*titles[group])}</h2>\n<ul>{"".join(cards[group])}</ul>' for group in titles)
    heading = f"<h1>{_both(*_TITLE)}</h1>", f"<p>{_both(*_LEAD)}</p>", f"<nav>{links}</nav>"
    return _document(_TITLE, _OTHER_LANGUAGE, *heading, *shelves)
