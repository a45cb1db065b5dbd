"""How `--help` names a command's arguments."""

from typing import Any

from typer.core import TyperArgument, TyperCommand


class PlainCommand(TyperCommand):
    """Each argument is shown as its metavar alone. Typer would add brackets of its own, and a Python type."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(one.metavar) for one in self.params if isinstance(one, TyperArgument))]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        parameters = self.get_params(ctx)
        arguments = [(one.metavar, one.help) for one in parameters if isinstance(one, TyperArgument) and one.help]
        options = [one.get_help_record(ctx) for one in parameters if not isinstance(one, TyperArgument)]
        for title, rows in ("Arguments", arguments), ("Options", [*filter(None, options)]):
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
