"""Where rule files are found. A rule's name never leads outside these places."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

from lifeplus.base.errors import LifeError, RuleError, quoted
from lifeplus.world.rules.named import name_key

MAX_RULE_BYTES = 8 << 20
VARIABLE = "LIFEPLUS_RULES"
FIRST_LINE = "#line 1"
"""A comment, after which lines are counted afresh."""
SUFFIXES = ".rule", ".table", ".tree"
_FIRST_SETTING = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*(?:(num_(?:states|neighbors|nodes))|n_states|neighbou?rhood)[ \t]*[:=]", re.IGNORECASE
)
_NAME = re.compile(r"[^\s:\0.][^\s:\0]{0,199}")
_ENDING = re.compile(r"\.(rule|table|tree)(\.txt)?$", re.IGNORECASE)
_HEAD = re.compile(r"@RULE[ \t]+(\S+)")
_STEPPING = re.compile(
    rf"^@(TABLE|TREE)\b(?:[ \t\r]*(?:#.*)?$|.*\n{_FIRST_SETTING.pattern})", re.MULTILINE | re.IGNORECASE
)
_GOLLY = (
    *("~/.golly/Rules", "~/Library/Application Support/Golly/Rules", "~/AppData/Roaming/Golly/Rules"),
    *("/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"),
)

_given: ContextVar[Mapping[str, str] | None] = ContextVar("given", default=None)
_nearby: ContextVar[tuple[Path, ...]] = ContextVar("nearby", default=())
_chosen: list[Path] = []


def choose_folder(folder: str | None) -> None:
    """For the whole process. It comes before the others, but for a pattern's own."""
    if folder is not None and not Path(folder).expanduser().is_dir():
        raise LifeError(f"there is no folder {quoted(folder, 200)} of rules")
    _chosen[:] = [] if folder is None else [Path(folder).expanduser()]


def own_folder() -> Path:
    return user_data_path("lifeplus", appauthor=False) / "rules"


def name_in(text: str) -> str | None:
    """That which a rule file's first line gives it."""
    head = _HEAD.match(text)
    return head[1] if head and _NAME.fullmatch(head[1]) else None


def has_stepping(text: str) -> bool:
    """A file with none only recolours another rule."""
    return bool(_STEPPING.search(text))


def starts_with_a_setting(text: str) -> bool:
    """Whether the first line that is not blank or a comment is one with which a table or a tree starts."""
    return bool(_FIRST_SETTING.match(text))


@contextmanager
def rules_given(texts: Iterable[str | None]) -> Iterator[None]:
    """Within the block, these rule files come before any other rule of the same name. Of two, the first does."""
    own = {name: text for text in [*texts][::-1] if text and (name := name_in(text)) and has_stepping(text)}
    token = _given.set({**(_given.get() or {}), **own})
    try:
        yield
    finally:
        _given.reset(token)


@contextmanager
def rules_beside(file: Path) -> Iterator[None]:
    token = _nearby.set((file.parent,))
    try:
        yield
    finally:
        _nearby.reset(token)


def given(name: str) -> str | None:
    return (_given.get() or {}).get(name)


def with_head(name: str, text: str) -> str:
    """As a `.rule` file would hold it. A `.table` or `.tree` file has neither its name nor a section's."""
    text = re.sub(r"(?m)^[ \t]+(?=@[A-Z]+\b)", "", text)
    if not has_stepping(text) and (older := _FIRST_SETTING.match(text)):
        text = ("@TREE\n" if older[1] else "@TABLE\n") + f"{FIRST_LINE}\n{text}"
    return text if text.startswith("@RULE") else f"@RULE {name}\n{text}"


def in_folders(name: str, golly_too: bool = True) -> str | None:
    """What `Foo-bar.rule` lacks of colours and names comes from `Foo-shared.rule`."""
    text = next(filter(has_stepping, _texts(name, golly_too)), None)
    shared = text and "-" in name and next(_texts(name.rpartition("-")[0] + "-shared"), None)
    for section in re.finditer(r"(?ms)^(@COLORS|@NAMES).*?(?=^@|\Z)", shared or ""):
        text = text if section[1] in str(text) else f"{text}\n{section[0]}"
    return text


def why_unusable(name: str) -> str | None:
    """Why a rule was not found, if there is a file that seems to have been meant for it."""
    for file in _files(name):
        return f"{quoted(file, 200)} has no line @TABLE or @TREE; it must be text in UTF-8"
    wanted = _loosely(name)
    for other in _given.get() or ():
        if len(_given.get() or ()) == 1 or _loosely(other) == wanted:
            return f"no rule has that name, and the rule file at hand is called {quoted(other)}"
    for folder in _folders():
        with suppress(OSError):
            files = (one for one in folder.iterdir() if _ENDING.search(one.name))
            if near := next((one for one in files if _loosely(one.name) == wanted), None):
                return f"a rule file is known by its exact name, less .rule, and the nearest is {quoted(near, 200)}"
    return None


def _loosely(name: str) -> str:
    """A rule's or a file's name without its case, punctuation or ending."""
    return name_key(_ENDING.sub("", Path(name).name if _ENDING.search(name) else name))


def _folders(golly_too: bool = True) -> list[Path]:
    listed = *os.environ.get(VARIABLE, "").split(os.pathsep), str(own_folder()), *(_GOLLY if golly_too else ())
    return [*_nearby.get(), *_chosen, *(Path(os.path.expanduser(one)) for one in listed if one)]  # noqa: PTH111


def _files(name: str, golly_too: bool = True) -> Iterator[Path]:
    """This asks `os.path`, since `Path` raises at odd names."""
    stem = re.sub(r"[/\\]", "_", name)
    files = (folder / (stem + suffix) for folder in _folders(golly_too) for suffix in SUFFIXES)
    return filter(os.path.isfile, files if _NAME.fullmatch(name) else ())


def _texts(name: str, golly_too: bool = True) -> Iterator[str]:
    return (with_head(name, _read(file)) for file in _files(name, golly_too))


def _read(file: Path) -> str:
    try:
        check_size(file.stat().st_size)
        return file.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise RuleError(f"cannot read {quoted(file, 200)}: {str(error.strerror).lower()}") from None


def check_size(size: int) -> None:
    if size > MAX_RULE_BYTES:
        raise RuleError("its rule file is over the limit of 8 MB")
