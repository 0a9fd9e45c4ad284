from studies.declaration import Study
from studies.graph.by_type import DEGREES_BY_TYPE, TYPE_DEGREES
from studies.graph.forecasts import tables as forecast_tables
from studies.graph.forecasts.charts import GROWTH
from studies.graph.limits import COMPARED_DOMAINS
from studies.graph.methods import describe_graph
from studies.graph.products import PRODUCTS
from studies.graph.scaling import charts as scaling_charts
from studies.graph.scaling import distances, network_tables
from studies.graph.scaling import tables as scaling_tables
from studies.graph.scaling.agreement import AGREEMENT, RANK_AGREEMENT
from studies.graph.scaling.degree_fits import DEGREE_FITS
from studies.graph.scaling.nested_samples import SAMPLED_PRODUCTS
from studies.graph.scaling.sample_links import SAMPLE_LINKS
from studies.graph.tables import DOMAINS

_OF_A_STUDY = [
    *scaling_tables.TABLES,
    DEGREE_FITS,
    *distances.TABLES,
    *network_tables.TABLES,
    *forecast_tables.TABLES,
    SAMPLE_LINKS,
    RANK_AGREEMENT,
]
STUDY_COLUMNS = {table.name: table.definitions for table in _OF_A_STUDY}

STUDY = Study(
    "The graph",
    [DOMAINS, TYPE_DEGREES, *_OF_A_STUDY],
    [GROWTH, *scaling_charts.CHARTS, distances.DIAMETER, network_tables.GLOBE, DEGREES_BY_TYPE, AGREEMENT],
    products=PRODUCTS,
    keeps=SAMPLED_PRODUCTS,
    constants={"compared_domains": COMPARED_DOMAINS},
    methods=describe_graph,
)
