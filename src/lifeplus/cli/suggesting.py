"""What to say about a command line that cannot be read, and what was probably meant."""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from typer import TyperException

from lifeplus.base.errors import LifeError, Message, quoted

_SYNONYMS = {
    "play|step|evolve|запуск|играть": "run",
    "view|print|display|показать": "show",
    "info|what|describe|определить": "identify",
    "draw|plot|picture|нарисовать": "render",
    "save|export": "convert",
    "ls|names|список": "list",
    "census|поиск": "search",
    r"\?|man|помощь|справка": "help",
    "-?-?version|-v|версия": "--version",
}
_OPTIONS_FOR_A_VALUE = {
    r"\d[\d,^e]*": ["--soups", "--generations"],
    r"\d+x\d+(x\d+)?": ["--size"],
    "wrap|absorb|reflect": ["--edge"],
    r".+\.[a-z]{2,5}3?": ["--output"],
}
_SQUARES = re.compile(r"(\w+: )?[A-Za-z]?[a-z]\d+( (\w+: )?[A-Za-z]?[a-z]\d+)*")
_MOST_WORDS = 40  # A longer line is probably a list of files from the shell.


def command_meant(word: str, names: Collection[str]) -> str | None:
    """Return the command that a word which is no command's name probably stands for."""
    synonyms = [name for words, name in _SYNONYMS.items() if name in names and re.fullmatch(words, word.lower())]
    near = synonyms or get_close_matches(word.lower(), names, cutoff=0.66)
    return near[0] if near else None


def no_such_command(word: str, names: Collection[str], parent: str = "lifeplus") -> LifeError:
    meant = command_meant(word, names)
    advice = Message("did you mean {}?", quoted(meant)) if meant else Message("see '{} --help'", parent)
    return LifeError("there is no command {}; {}", quoted(word), advice)


@contextmanager
def mistakes_explained(context: Any, words: Sequence[str]) -> Iterator[None]:
    """Turn the parser's errors into ours. Typer keeps their classes private, so they are told apart by name."""
    failure: Any
    try:
        yield
    except TyperException as error:
        failure, options = error, _options_of(context)
        match type(error).__name__:
            case "NoSuchOption":
                raise _no_such_option(context, words, failure.option_name) from None
            case "BadOptionUsage" if options[failure.option_name].is_flag:
                raise LifeError("{} takes no value", failure.option_name) from None
            case "BadOptionUsage":
                name = failure.option_name
                raise LifeError("{} needs a value, as in {} {}", name, name, options[name].metavar) from None
            case "MissingParameter":
                name = failure.param.opts[0]
                missing = f"{name} {failure.param.metavar}" if name in options else failure.param.metavar
                raise LifeError("{} is missing; {}", missing, _see_help(context)) from None
            case "BadParameter" if failure.param and failure.param.metavar:  # Only numbers are left to Typer to read.
                raise LifeError("the value of {} is not a number that it takes", failure.param.opts[0]) from None
        raise


def _options_of(context: Any) -> dict[str, Any]:
    return {name: one for one in context.command.get_params(context) for name in one.opts if name.startswith("-")}


def _see_help(context: Any) -> Message:
    return Message("see '{} --help'", context.command_path)


def _no_such_option(context: Any, words: Sequence[str], name: str) -> LifeError:
    """The parser reads `-json` as the letters j, s, o and n, so the whole word is looked up again."""
    word = next((word for word in words if word.startswith(name)), name).partition("=")[0]
    bare, known = word.lstrip("-").lower(), [one[2:] for one in _options_of(context) if one.startswith("--")]
    near = [one for one in known if one.startswith(bare)] or get_close_matches(bare, known)
    advice = Message("did you mean {}?", f"--{near[0]}") if near else _see_help(context)
    return LifeError("there is no option {}; {}", quoted(word), advice)


def check_surplus(context: Any, words: Sequence[str], surplus: Sequence[str]) -> None:
    """Refuse the words that the command has no place for. They may lack quotation marks, or an option before them."""
    if not surplus:
        return
    meant = with_names_joined(words)
    for word in surplus[len(words) - len(meant) :]:
        if word not in meant or not (option := _option_for(word, _options_of(context), words)):
            raise LifeError("{} was not expected; {}", quoted(word), _see_help(context))
        meant.insert(len(meant) - 1 - meant[::-1].index(word), option)
    line = f"{context.command_path} {shlex.join(meant)}"
    advice = Message("did you mean: {}", line) if line.isprintable() else _see_help(context)
    raise LifeError("{} was not expected; {}", quoted(" ".join(surplus)), advice)


def with_names_joined(words: Sequence[str]) -> list[str]:
    """Join each run of words that is one name of a pattern or a rule, or one position in chess notation."""
    from lifeplus.sources import is_pattern_name, is_rule

    def is_one_name(run: Sequence[str]) -> bool:
        text = " ".join(run)
        if any(re.search(r"^-|[./_]", word) for word in run):  # An option, a path or a code is no part of a name.
            return False
        return bool(_SQUARES.fullmatch(text)) or is_pattern_name(text) or is_rule(text)

    joined, first = list(words), 0
    while first < len(joined) <= _MOST_WORDS:
        ends = (end for end in range(len(joined), first + 1, -1) if is_one_name(joined[first:end]))
        end = next(ends, first + 1)
        joined[first:end] = [" ".join(joined[first:end])]
        first += 1
    return joined


def _option_for(word: str, options: dict[str, Any], words: Sequence[str]) -> str | None:
    """Return the unused option whose value the word looks like. A file that exists is never offered as the output."""
    from lifeplus.sources import is_rule

    likely = [name for value, names in _OPTIONS_FOR_A_VALUE.items() if re.fullmatch(value, word) for name in names]
    for name in [] if os.path.exists(word) else likely or ["--rule"] * is_rule(word):  # noqa: PTH110
        if name in options and not set(options[name].opts) & set(words):
            return str(min(options[name].opts, key=len))
    return None
