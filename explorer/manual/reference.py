"""The manual's reference page, written from the declarations that the program itself runs on."""

from collections.abc import Iterable, Iterator, Sequence

from django import forms
from django.core.management import load_command_class

from explorer.manual.overview import PURPOSES
from explorer.options import OPTIONS
from studies.registry import CHARTS, TABLES
from studies.tables.declaration import AnyTable, Column
from studies.tables.formatting import sentences


def reference() -> str:
    introduction = "`make docs` writes this page. [URLs](urls.md) has the addresses."
    return "\n\n".join(["# Reference", introduction, *_commands(), *_settings(), *_tables(), *_charts()]) + "\n"


def _commands() -> Iterator[str]:
    yield "## Commands"
    yield "`crawl-atlas` and `python manage.py` are the same program. Each command prepares the database itself."
    for name in (name for commands in PURPOSES.values() for name in commands):
        command = load_command_class("explorer", name)
        shared = {"--help", "--skip-checks", *command.suppressed_base_arguments}
        actions = [a for a in command.create_parser("", name)._actions if shared.isdisjoint(a.option_strings)]
        yield f"### `{name}`\n\n{command.help}"
        rows = []
        for action in actions:
            value = ", ".join(action.choices) if action.choices else action.metavar or action.dest.upper()
            words = [*action.option_strings, *([] if action.nargs == 0 else [str(value)])]
            rows.append([f"`{' '.join(words)}`", action.help or ""])
        if rows:
            yield _markdown(["Argument", "Meaning"], rows)


def _settings() -> Iterator[str]:
    yield "## Settings\n\nAll are environment variables."
    rows = ([f"`{name}`", str(field.initial or ""), str(field.help_text)] for name, field in OPTIONS.items())
    yield _markdown(["Variable", "Default", "Meaning"], rows)


def _tables() -> Iterator[str]:
    yield "## Tables"
    yield (
        "Every table also takes `v`, `sort` and [`only`](urls.md#keeping-some-rows). "
        "Exports and URLs use a column's name, and pages show its heading. "
        "Among language codes, `und` is unknown and `mul` is multiple languages."
    )
    for table in TABLES.values():
        yield from _table(table)


def _table(table: AnyTable) -> Iterator[str]:
    yield f"### `{table.name}`\n\n{table.description}"
    yield _markdown(["Column", "Heading", "Unit", "Meaning"], map(_column, table.columns))
    if fields := table.parameters.form_fields():
        yield _markdown(["Parameter", "Meaning"], ([f"`{name}`", _describe(field)] for name, field in fields.items()))


def _column(column: Column) -> list[str]:
    values = ", ".join(f"`{value}` as “{words}”" for value, words in column.words.items() if value != words)
    return [
        f"`{column.name}`",
        column.heading,
        column.unit,
        sentences(column.description, values and f"Pages show {values}."),
    ]


def _charts() -> Iterator[str]:
    yield "## Charts"
    yield "A chart takes [`title`](urls.md#a-title-of-your-own), the parameters under its table, and the options here."
    rows = []
    for chart in CHARTS.values():
        inherited = chart.table.parameters.form_fields()
        options = [
            f"`{n}`: {_describe(f)}" for n, f in chart.parameters.form_fields().items() if inherited.get(n) is not f
        ]
        rows.append([f"`{chart.name}`", f"`{chart.table.name}`", " ".join([chart.description, *options])])
    yield _markdown(["Chart", "Table", "Shows"], rows)


def _describe(field: forms.Field) -> str:
    choices = [_choice(value, label) for value, label in getattr(field, "choices", []) if value]
    allowed = f" One of {', '.join(choices)}." if choices else ""
    return f"{field.help_text}{allowed}" + (f" By default `{field.initial}`." if field.initial else "")


def _choice(value: str, label: str) -> str:
    return f"`{value}`" if label.lower() == value else f"`{value}` ({label})"


def _markdown(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])
