"""Where rule files are looked for. A rule's name never leads outside these places."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from lifeplus.base.errors import LifeError, Message, RuleError, except_in_lab, quoted
from lifeplus.world.rules.named import name_key
from lifeplus.world.rules.rule_text import NAME, as_rule_file, check_size, find_section, has_transitions, name_in

SUFFIXES = ".rule", ".table", ".tree"
_ENDING = re.compile(r"\.(rule|table|tree)(\.txt)?$", re.IGNORECASE)
_GOLLYS_FOLDERS = (
    *("~/.golly/Rules", "~/Library/Application Support/Golly/Rules", "~/AppData/Roaming/Golly/Rules"),
    *("/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"),
)
_chosen_folders: list[Path] = []


def choose_folder(folder: str | None) -> None:
    """Set the folder of `--rules`. Like `$LIFEPLUS_RULES`, which it comes before, it holds for the whole process."""
    if folder is not None and not Path(folder).expanduser().is_dir():
        raise LifeError("there is no folder {} of rules", quoted(folder, 200))
    _chosen_folders[:] = [] if folder is None else [Path(folder).expanduser()]


def data_folder() -> Path:
    return user_data_path("lifeplus", appauthor=False) / "rules"


@dataclass(frozen=True)
class RuleSources:
    """The rule files that came with a pattern, a census or a tab of the lab. They come before the usual folders."""

    texts: Sequence[str | None] = ()
    """If two have the same name, the first counts. None stands for the definition of a rule that needs no file."""
    folders: Sequence[Path] = ()

    def in_texts(self, name: str) -> str | None:
        return next((text for text in self.texts if text and name_in(text) == name and has_transitions(text)), None)

    def in_folders(self, name: str, includes_golly: bool = True) -> str | None:
        """The text of the rule's file. If `Foo-bar.rule` lacks colours or names, they come from `Foo-shared.rule`."""
        text = next(filter(has_transitions, map(_read, self._files(name, includes_golly))), None)
        if not text or "-" not in name:
            return text
        shared = next(map(_read, self._files(name.rpartition("-")[0] + "-shared")), "")
        lacking = (find_section(shared, kind) for kind in ("COLORS", "NAMES") if not find_section(text, kind))
        return "\n".join([text, *(section[0] for section in lacking if section)])

    def why_unusable(self, name: str) -> str | None:
        """Say why a rule was not found, if there is a file that seems to have been meant for it."""
        for file in self._files(name):
            return Message("{} has no line @TABLE or @TREE; it must be text in UTF-8", _named(file))
        at_hand = {name_in(text) or "" for text in self.texts if text and has_transitions(text)} - {""}
        for other in sorted(at_hand):
            if len(at_hand) == 1 or _loose_key(other) == _loose_key(name):
                return Message("no rule has that name, and the rule file at hand is called {}", quoted(other))
        for folder in self._all_folders():
            with suppress(OSError):
                files = (file for file in folder.iterdir() if _ENDING.search(file.name))
                if near := next((file for file in files if _loose_key(file.name) == _loose_key(name)), None):
                    return Message(
                        "a rule file is known by its exact name, less .rule, and the nearest is {}", _named(near)
                    )
        return None

    def _all_folders(self, includes_golly: bool = True) -> list[Path]:
        """This uses `os.path`, since `Path.expanduser` raises an error for a user who has no home."""
        listed = filter(None, os.environ.get("LIFEPLUS_RULES", "").split(os.pathsep))
        usual = map(os.path.expanduser, [*listed, str(data_folder()), *(_GOLLYS_FOLDERS if includes_golly else ())])
        return [*self.folders, *_chosen_folders, *map(Path, usual)]

    def _files(self, name: str, includes_golly: bool = True) -> Iterator[Path]:
        stem = re.sub(r"[/\\]", "_", name)
        files = (folder / (stem + suffix) for folder in self._all_folders(includes_golly) for suffix in SUFFIXES)
        return filter(os.path.isfile, files if re.fullmatch(NAME, name) else ())  # `Path.is_file` raises at odd names


USUAL_SOURCES = RuleSources()


def _loose_key(name: str) -> str:
    """The name of a rule or a file, without its case, punctuation or ending."""
    return name_key(_ENDING.sub("", Path(name).name) if _ENDING.search(name) else name)


def _named(file: Path) -> Message:
    return except_in_lab(Message("{}", quoted(file, 200)), Message("{}", quoted(file.name)))


def _read(file: Path) -> str:
    try:
        check_size(file.stat().st_size)
        return as_rule_file(file.stem, file.read_text("utf-8-sig", "replace"))
    except OSError as error:
        raise RuleError("cannot read {}: {}", _named(file), str(error.strerror).lower()) from None
