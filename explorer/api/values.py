"""Python's values as the text that a URL would carry, so that both are checked and read in one way."""

from collections.abc import Iterable, Mapping
from numbers import Number

from explorer.api.comparing import AmongOthers
from ingest.formats.dataset_names import mention
from studies.builds.reader import OpenBuild
from studies.pages.arguments import collect
from studies.tables.only import write_only
from studies.tables.parameters import ParameterError, join_list


def as_text(parameters: Mapping[str, object], company: AmongOthers) -> dict[str, str]:
    """The builds that they name join the `company`. None stands for a parameter's default."""
    pairs = []
    for keyword, given in parameters.items():
        name, value = keyword.removesuffix("_"), _plain(given)
        if name == "only" and isinstance(value, Mapping):
            pairs.append((name, write_only(cell for column in value.items() for cell in _cells(*column))))
        elif name == "other" and isinstance(value, OpenBuild):
            pairs += [(name, company.admit(value).name), ("other_v", str(value.version or ""))]
        elif isinstance(value, list):
            pairs.append((name, join_list(_spelled(name, item, company) for item in value)))
        else:
            pairs.append((name, "" if value is None else _spelled(name, value, company)))
    return collect(pairs)


def _cells(column: str, given: object) -> list[tuple[str, object]]:
    values = value if isinstance(value := _plain(given), list) else [value]
    if not values:  # which in a URL would keep every row
        raise ParameterError(f"The parameter only has no value for the column {column}.")
    return [(column, value) for value in values]


def _spelled(name: str, value: object, company: AmongOthers) -> str:
    if isinstance(value, OpenBuild):
        return mention(company.admit(value).name, value.version)
    if not isinstance(value, str | Number):
        raise ParameterError(f"The parameter {name} takes no {type(value).__name__}.")
    return str(int(value) if isinstance(value, bool) else value)


def _plain(value: object) -> object:
    """Cells and columns of Arrow, NumPy and pandas become Python's own, and any collection a list."""
    for method in ("as_py", "to_pylist", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return [_plain(item) for item in value]
    return value
