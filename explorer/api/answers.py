"""A build's tables and charts, for a script."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pyarrow as pa

from explorer.api import sql
from explorer.api.catalogue import named, offered_tables
from explorer.api.comparing import AmongOthers
from explorer.api.values import as_text
from explorer.exports.parquet_format import arrow_table
from ingest.formats.dataset_names import mention
from studies.builds.errors import blaming_pack
from studies.builds.reader import OpenBuild
from studies.charts.declaration import AnyChart
from studies.pages.arguments import refuse_unknown, whole_number
from studies.registry import CHARTS, TABLES
from studies.tables.declaration import AnyTable
from studies.tables.description import describe_contents
from studies.tables.selection import Selection


@dataclass(frozen=True)
class Answers:
    build: OpenBuild

    def describe(self) -> str:
        build = self.build
        title = f" ({build.about.title})" if build.about.title else ""
        origin = ", from a pack" if build.is_from_a_pack else ""
        with blaming_pack(build):
            return f"{mention(build.name, build.version)}{title}{origin}: {describe_contents(build)}"

    def tables(self) -> dict[str, str]:
        with blaming_pack(self.build):
            return {table.name: table.description for table in offered_tables(self.build)}

    def charts(self) -> dict[str, str]:
        tables = self.tables()
        return {name: chart.description for name, chart in CHARTS.items() if chart.table.name in tables}

    def table(self, name: str, parameters: Mapping[str, object]) -> pa.Table:
        table = named("table", name, TABLES)
        build, values = self._read(table, parameters)
        with blaming_pack(build):
            return arrow_table(Selection(table, build, values))

    def chart(self, name: str, parameters: Mapping[str, object]) -> Callable[[str], bytes]:
        """What gives its file, by the extension."""
        from explorer.exports.charts import chart_bytes  # a table has no need of templates

        chart = named("chart", name, CHARTS)
        build, values = self._read(chart, parameters)
        with blaming_pack(build):
            selection = chart.select(build, values)

        def as_bytes(extension: str) -> bytes:
            with blaming_pack(build):
                return chart_bytes(chart, selection, extension)

        return as_bytes

    def sql(self, query: str) -> pa.Table:
        with sql.answering(self.build, query) as rows:
            return rows.to_arrow_table()

    def _read(self, asked: AnyTable | AnyChart, parameters: Mapping[str, object]) -> tuple[OpenBuild, dict[str, str]]:
        build = self.build
        if parameters.get("v") is not None:
            build = build.open_other(build.name, whole_number({"v": str(parameters["v"])}, "v"))
        values = as_text(parameters, among_others := AmongOthers.of(build))
        refuse_unknown(values, asked, quoted=repr)
        return among_others if values.keys() & {"other", "with"} else build, values
