from django.contrib import admin
from django.contrib.auth import admin as _accounts  # noqa: F401 - registers users and groups

from explorer.admin import advisories, datasets, jobs, shards, studies  # noqa: F401 - each registers its models

admin.site.site_header = admin.site.site_title = "Crawl Atlas admin"
admin.site.index_title = "Datasets and jobs"
