"""A .sql file: a comment that says what a row is, `-- key: value` lines, and one SELECT."""

import re
from collections.abc import Iterator, Set
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

_STUDIES = Path(__file__).parents[1]
_SETTING = re.compile(r"([a-z]+): (.+)")


class SqlFile(NamedTuple):
    path: Path
    study: str
    comment: str
    settings: dict[str, str]
    sql: str

    @property
    def version(self) -> int:
        return int(self.settings["version"])

    def listed(self, key: str) -> tuple[str, ...]:
        return tuple(self.settings[key].split(", ")) if key in self.settings else ()


@cache
def product_files() -> list[SqlFile]:
    return list(_sql_files("sql/**/*.sql", {"version", "split", "sums", "order", "runs"}))


@cache
def adapter_files() -> list[SqlFile]:
    return list(_sql_files("older/**/*.sql", {"version", "from"}))


def _sql_files(pattern: str, keys: Set[str]) -> Iterator[SqlFile]:
    """The files that match in every study's folder. Those that lie deeper come last."""
    for path in sorted(_STUDIES.glob(f"*/{pattern}"), key=lambda path: (len(path.parts), path)):
        sql = path.read_text(encoding="utf-8")
        head = [line.removeprefix("--").strip() for line in takewhile(lambda line: line[:2] == "--", sql.splitlines())]
        comment = " ".join(takewhile(lambda line: not _SETTING.fullmatch(line), head))
        settings = {found[1]: found[2] for found in map(_SETTING.fullmatch, head) if found}
        if not comment or not settings.get("version", "").isdecimal() or settings.keys() - keys:
            allowed = ", ".join(sorted(keys))
            raise ValueError(f"{path.name} must start with a comment and `-- version: N`, and may set only {allowed}.")
        yield SqlFile(path, path.relative_to(_STUDIES).parts[0], comment, settings, sql)
