from studies.declaration import StudyDeclaration
from studies.scripts import charts, cooccurrence, products, tables, trust
from studies.scripts.sets import COMMON_NAMES, TOP_FILES

STUDY = StudyDeclaration(
    "JavaScript",
    [*tables.TABLES, *cooccurrence.TABLES, *trust.TABLES],
    charts.CHARTS,
    products=products.PRODUCTS,
    constants={"common_names": COMMON_NAMES, "top_files": TOP_FILES},
)
