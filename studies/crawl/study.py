from studies.crawl import tables
from studies.crawl.methods import describe_crawl
from studies.declaration import Study

STUDY = Study("The crawl", tables.TABLES, keeps=["shards", "subsites"], methods=describe_crawl)
