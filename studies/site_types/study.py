from studies.crawl.type_names import TYPE_SHARE
from studies.declaration import Study
from studies.site_types import charts, tables
from studies.site_types.products import PAGE_TYPES, SUFFIX_TYPES

STUDY = Study(
    "Site types",
    tables.TABLES,
    charts.CHARTS,
    products=[PAGE_TYPES, SUFFIX_TYPES],
    constants={"type_share": TYPE_SHARE},
)
