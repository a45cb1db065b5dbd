"""The pages of `--help`, in the user's language."""

import inspect
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup

from lifeplus.base.errors import Message, Term, listed
from lifeplus.base.language import localised
from lifeplus.cli.suggesting import check_surplus, mistakes_explained, no_such_command


class PlainCommand(TyperCommand):
    """A command whose help and errors are in our own words. Typer's cannot be translated, and show Python's types."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = list(args)
        with mistakes_explained(ctx, words):
            given, surplus, _ = self.make_parser(ctx).parse_args(list(args))
            if "help" not in given:
                check_surplus(ctx, words, surplus)
            return super().parse_args(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        arguments = [one for one in self.params if isinstance(one, TyperArgument)]
        _write_opening(ctx, formatter, [str(one.metavar) for one in arguments])
        _write_section(formatter, Message("Arguments"), [(str(one.metavar), _help(one.help)) for one in arguments])
        _write_options(ctx, formatter)


class PlainGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with mistakes_explained(ctx, list(args)):
            return super().parse_args(ctx, args)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] not in self.commands:
            raise no_such_command(args[0], self.commands, ctx.command_path)
        return super().resolve_command(ctx, args)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _write_opening(ctx, formatter, ["COMMAND ..."])
        commands = [(name, _help(one.help).partition("\n")[0]) for name, one in self.commands.items()]
        _write_section(formatter, Message("Commands"), commands)
        _write_options(ctx, formatter)


def _help(text: str | None) -> str:
    english = inspect.cleandoc(text or "")
    return localised(Term(english, "help", english))


def _write_opening(ctx: Any, formatter: Any, arguments: list[str]) -> None:
    formatter.write_usage(ctx.command_path, " ".join(["[OPTIONS]", *arguments]), localised(Message("Usage: ")))
    formatter.write_paragraph()
    with formatter.indentation():
        formatter.write_text(_help(ctx.command.help))


def _write_options(ctx: Any, formatter: Any) -> None:
    options = [one for one in ctx.command.get_params(ctx) if not isinstance(one, TyperArgument)]
    rows = [(one.get_help_record(ctx)[0], _option_help(one)) for one in options]
    _write_section(formatter, Message("Options"), rows)


def _option_help(option: Any) -> str:
    if option.required:
        return localised(listed([_help(option.help), Message("Required.")], " "))
    if default := option.opts[0] if option.default is True else option.default:
        return localised(listed([_help(option.help), Message("Default: {}.", default)], " "))
    return _help(option.help)


def _write_section(formatter: Any, title: Message, rows: list[tuple[str, str]]) -> None:
    if rows:
        with formatter.section(localised(title)):
            formatter.write_dl(rows)
