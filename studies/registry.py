"""What the studies declare between them."""

from functools import cache

from studies.builds.plan import Definitions
from studies.builds.sql_files import sql_products
from studies.declaration import Study
from studies.folders import declared

STUDIES: list[Study] = declared("study")

TABLES = {table.name: table for study in STUDIES for table in study.all_tables}
CHARTS = {chart.name: chart for study in STUDIES for chart in study.all_charts}


@cache
def definitions() -> Definitions:
    stand_ins = [table for study in STUDIES for table in study.stand_ins]
    read = {name for table in (*TABLES.values(), *stand_ins) for name in table.reads}
    return Definitions(
        products=[*sql_products(), *(product for study in STUDIES for product in study.products)],
        stored=read.union(*(study.keeps for study in STUDIES)),
        constants={name: value for study in STUDIES for name, value in study.constants.items()},
        columns={name: table.definitions for name, table in TABLES.items()},
        made_from={name: list(table.made_from) for name, table in TABLES.items() if table.made_from},
        stand_in_columns={name: {one.name: one.definitions for one in stand_ins if name in one.reads} for name in read},
    )
