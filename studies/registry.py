"""The studies, and what they declare between them."""

from functools import cache

from studies.builds.definitions import Definitions
from studies.comparison import study as comparison
from studies.crawl import study as crawl
from studies.extensible_lists import LISTS
from studies.graph import study as graph
from studies.languages import study as languages
from studies.scripts import study as scripts
from studies.site_types import study as site_types

STUDIES = [crawl.STUDY, languages.STUDY, graph.STUDY, scripts.STUDY, site_types.STUDY, comparison.STUDY]

TABLES = {table.name: table for study in STUDIES for table in study.all_tables}
CHARTS = {chart.name: chart for study in STUDIES for chart in study.all_charts}


@cache
def definitions() -> Definitions:
    from studies.builds.sql_products import sql_products  # only a build needs the SQL parser

    return Definitions(
        products=[*sql_products(), *(product for study in STUDIES for product in study.products)],
        stored={name for table in TABLES.values() for name in table.reads}.union(*(study.keeps for study in STUDIES)),
        constants={name: value for study in STUDIES for name, value in study.constants.items()},
        lists=LISTS,
        answers=[study.answers for study in STUDIES],
        columns={name: table.definitions for name, table in TABLES.items()},
    )
