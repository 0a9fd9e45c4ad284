from studies.declaration import StudyDeclaration
from studies.graph.forecasts import tables as forecast_tables
from studies.graph.forecasts.charts import GROWTH
from studies.graph.products import DOMAIN_RANKS
from studies.graph.scaling import charts as scaling_charts
from studies.graph.scaling import tables as scaling_tables
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS
from studies.graph.tables import DOMAINS

STUDY = StudyDeclaration(
    "The graph",
    [*scaling_tables.TABLES, DOMAINS, *forecast_tables.TABLES],
    [GROWTH, *scaling_charts.CHARTS],
    products=[DOMAIN_RANKS],
    keeps=SAMPLED_PRODUCTS,
)
