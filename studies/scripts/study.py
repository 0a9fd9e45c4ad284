from studies.declaration import Study
from studies.scripts import charts, inline_domains, owners, products
from studies.scripts.methods import describe_scripts
from studies.scripts.tables import cooccurrence, counts, hosts, risk, third_parties
from studies.scripts.tables.by_type import LIBRARIES_BY_TYPE, TYPE_LIBRARIES
from studies.scripts.tables.chosen_pages import BY_PART, NARROWING
from studies.scripts.tables.parameters import COMMON_NAMES, TOP_FILES
from studies.scripts.tables.site_scripts import SITE_SCRIPTS

STUDY = Study(
    "JavaScript",
    [
        *counts.TABLES,
        *cooccurrence.TABLES,
        *hosts.TABLES,
        SITE_SCRIPTS,
        *third_parties.TABLES,
        *risk.TABLES,
        TYPE_LIBRARIES,
    ],
    [*charts.CHARTS, LIBRARIES_BY_TYPE],
    products=[*products.PRODUCTS, *inline_domains.PRODUCTS, *owners.PRODUCTS],
    keeps=[*NARROWING, *BY_PART, "contact_kinds"],
    constants={"common_names": COMMON_NAMES, "top_files": TOP_FILES},
    methods=describe_scripts,
)
