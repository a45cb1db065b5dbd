"""Where rule files are found. A rule's name never leads outside these places."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from platformdirs import user_data_path

from lifeplus.base.errors import LifeError, RuleError, quoted

MAX_RULE_BYTES = 8 << 20
VARIABLE = "LIFEPLUS_RULES"
_NAME = re.compile(r"[^\s:\0.][^\s:\0]{0,199}")
_HEAD = re.compile(r"@RULE[ \t]+(\S+)")
_STEPPING = re.compile(r"^@(TABLE|TREE)\b", re.MULTILINE | re.IGNORECASE)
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


def in_folders(name: str) -> str | None:
    """What `Foo-bar.rule` lacks of colours and names comes from `Foo-shared.rule`."""
    text = next(filter(has_stepping, _files(name)), None)
    shared = text and "-" in name and next(_files(name.rpartition("-")[0] + "-shared"), None)
    for section in re.finditer(r"(?ms)^(@COLORS|@NAMES).*?(?=^@|\Z)", shared or ""):
        text = text if section[1] in str(text) else f"{text}\n{section[0]}"
    return text


def _files(name: str) -> Iterator[str]:
    """Each as a `.rule` file would hold it. This asks `os.path`, since `Path` raises at odd names."""
    listed = [
        Path(folder)
        for folder in (*os.environ.get(VARIABLE, "").split(os.pathsep), str(own_folder()), *_GOLLY)
        if folder
    ]
    stem = re.sub(r"[/\\]", "_", name)
    for folder in [*_nearby.get(), *_chosen, *listed] if _NAME.fullmatch(name) else ():
        for suffix, head in (".rule", ""), (".table", "@TABLE\n"), (".tree", "@TREE\n"):
            if os.path.isfile(file := os.path.expanduser(folder / (stem + suffix))):  # noqa: PTH111, PTH113
                text = head + _read(Path(file))
                yield text if text.startswith("@RULE") else f"@RULE {name}\n{text}"


def _read(file: Path) -> str:
    try:
        check_size(file.stat().st_size)
        return file.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise RuleError(f"cannot read {quoted(file, 200)}: {str(error.strerror).lower()}") from None


def check_size(size: int) -> None:
    if size > MAX_RULE_BYTES:
        raise RuleError("its rule file is over the limit of 8 MB")
