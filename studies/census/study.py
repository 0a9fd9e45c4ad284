from studies.census import charts, methods, products, tables
from studies.declaration import Study

STUDY = Study(
    "Census",
    tables.TABLES,
    charts.CHARTS,
    products=products.PRODUCTS,
    contents=methods.describe_contents,
    methods=methods.describe_census,
)
