"""Parameters as they arrive, from a URL or the command line."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from studies.charts.declaration import AnyChart
from studies.tables.declaration import AnyTable, Table
from studies.tables.only import meant_as_only
from studies.tables.parameters import ParameterError, Parameters
from studies.versions.access import InstalledBuild, open_build


def collect(pairs: Iterable[Sequence[str]]) -> dict[str, str]:
    values: dict[str, str] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise ParameterError(f"The parameter {name} is given twice. A list is written with commas.")
    return values


def whole_number(values: Mapping[str, str], name: str, most: int = 10**9) -> int | None:
    if not (text := values.get(name)):
        return None
    if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= most):
        raise ParameterError(f"The parameter {name} is not valid. It must be a whole number from 1 to {most:,}.")
    return int(text)


def open_version(name: str, values: Mapping[str, str], *, sees_private: bool) -> InstalledBuild:
    return open_build(name, whole_number(values, "v"), sees_private=sees_private)


def open_mentioned(mention: str, *, sees_private: bool) -> InstalledBuild:
    return open_build(*split_mention(mention), sees_private=sees_private)


def split_mention(mention: str) -> tuple[str, int | None]:
    """NAME, or NAME@VERSION."""
    name, is_pinned, version = mention.partition("@")
    if is_pinned and not (version.isdecimal() and len(version) < 10):
        raise ParameterError(f"{mention[:80]!r} is neither NAME nor NAME@VERSION, as in web@3.")
    return name, int(version) if is_pinned else None


def refuse_unknown(
    values: Mapping[str, str],
    asked: AnyTable | AnyChart | type[Parameters],
    *others: str,
    quoted: Callable[[str], str] = str,
) -> None:
    """Ignoring a typing error would give wrong figures. `quoted` writes a value as the asker would have to."""
    allowed = [*(asked.form_fields() if isinstance(asked, type) else asked.takes), *others, "v"]
    if unknown := {name: value for name, value in values.items() if name not in allowed}:
        refusal = f"There is no parameter {next(iter(unknown))!r} here. The parameters are {', '.join(allowed)}."
        if meant := isinstance(asked, Table) and meant_as_only(asked, unknown):
            refusal += f" To keep the rows that have a value in a column, write only={quoted(meant)}"
        raise ParameterError(refusal)
