from ingest.formats.type_names import TYPE_SHARE
from studies.declaration import Study
from studies.site_types import charts, tables
from studies.site_types.findings import slice_caveat
from studies.site_types.methods import describe_types
from studies.site_types.products import PRODUCTS

STUDY = Study(
    "Site types",
    [tables.TYPES],
    [charts.HOSTS],
    products=PRODUCTS,
    constants={"type_share": TYPE_SHARE},
    caveat=slice_caveat,
    methods=describe_types,
)
