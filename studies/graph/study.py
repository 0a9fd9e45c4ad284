from studies.declaration import StudyDeclaration
from studies.graph import charts, fit_tables, tables
from studies.graph.products import DOMAIN_RANKS
from studies.graph.samples import SAMPLED_PRODUCTS

STUDY = StudyDeclaration(
    "The graph", [*tables.TABLES, *fit_tables.TABLES], charts.CHARTS, products=[DOMAIN_RANKS], keeps=SAMPLED_PRODUCTS
)
