from studies.declaration import Study
from studies.groups.charts import GROUP_SHARES
from studies.groups.tables import GROUPS, SITES

STUDY = Study("Groups of sites", [SITES, GROUPS], [GROUP_SHARES])
