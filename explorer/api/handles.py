"""What a script holds. The modules that do the work are imported once `run` has set Django up."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from explorer.api.running import Error, run

if TYPE_CHECKING:
    from explorer.api.answers import Answers


def open(source: str | os.PathLike[str]) -> Dataset:
    """Open a dataset of ATLAS_HOME, as "web" or "web@3", or a pack, by its path or its http(s) URL."""

    def opened() -> Dataset:
        from explorer.api.answers import Answers
        from explorer.api.sources import open_source

        return Dataset(Answers(open_source(source)))

    return run(opened)


class Dataset:
    """One version of a dataset, from `crawl_atlas.open`."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    @property
    def name(self) -> str:
        return self._answers.build.name

    @property
    def version(self) -> int | None:
        """None while the dataset is still being read, and its figures are provisional."""
        return self._answers.build.version

    @property
    def tables(self) -> dict[str, str]:
        """The names of the tables that it has, each with what it holds."""
        return run(self._answers.tables)

    @property
    def charts(self) -> dict[str, str]:
        """The names of the charts that it has, each with what it shows."""
        return run(self._answers.charts)

    def table(self, name: str, /, **parameters: object) -> pa.Table:
        """All of a table's rows, as its Parquet URL gives them. It takes that URL's parameters, as Python values.

        >>> web.table("language-pairs", source="Welsh", same=False)
        >>> web.table("hosts", only={"language": ["cy", "ga"]}, sort="-pages")
        >>> web.table("trend-libraries", with_=[last_year])
        """
        return run(lambda: self._answers.table(name, _unwrapped(parameters)))

    def chart(self, name: str, /, **parameters: object) -> Chart:
        """A chart, which takes its URL's parameters as `table` does."""
        return Chart(f"{name} of {self.name}", run(lambda: self._answers.chart(name, _unwrapped(parameters))))

    def sql(self, query: str) -> pa.Table:
        """Run one query in DuckDB's dialect. A table's name has _ for -, and `SHOW TABLES` lists them."""
        return run(lambda: self._answers.sql(query))

    def __repr__(self) -> str:
        return f"<crawl_atlas.Dataset {run(self._answers.describe)}>"


class Chart:
    """From `Dataset.chart`. A notebook shows it."""

    def __init__(self, label: str, as_bytes: Callable[[str], bytes]) -> None:
        self._label, self._as_bytes = label, as_bytes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the name ends in: .svg, .png, .pdf or .html."""
        file = Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own fails on a ~ that is no user's
        content = run(lambda: self._as_bytes(file.suffix.removeprefix(".").lower()))
        try:
            file.write_bytes(content)
        except OSError as error:
            raise Error(f"{file} cannot be written: {error.strerror}.") from None

    def _repr_svg_(self) -> str:
        return run(lambda: self._as_bytes("svg")).decode()

    def __repr__(self) -> str:
        return f"<crawl_atlas.Chart {self._label}>"


def _unwrapped(parameters: Mapping[str, object]) -> dict[str, object]:
    def unwrap(value: object) -> object:
        if isinstance(value, list | tuple | set):
            return [unwrap(item) for item in value]
        return value._answers.build if isinstance(value, Dataset) else value

    return {name: unwrap(value) for name, value in parameters.items()}
