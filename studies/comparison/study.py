from studies.comparison import charts, tables
from studies.declaration import StudyDeclaration

STUDY = StudyDeclaration("Comparison", tables.TABLES, charts.CHARTS, keeps=["grouped_pairs", "grouped_libraries"])
