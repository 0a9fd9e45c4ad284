from studies.declaration import StudyDeclaration
from studies.graph import charts, tables
from studies.graph.forecasts import fit_tables
from studies.graph.products import DOMAIN_RANKS
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS

STUDY = StudyDeclaration(
    "The graph", [*tables.TABLES, *fit_tables.TABLES], charts.CHARTS, products=[DOMAIN_RANKS], keeps=SAMPLED_PRODUCTS
)
