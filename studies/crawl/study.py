from studies.crawl import tables
from studies.declaration import Study

STUDY = Study("The crawl", tables.TABLES, keeps=["shards"])
