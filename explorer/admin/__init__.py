from explorer.admin import advisories, datasets, jobs, shards, studies  # noqa: F401 - each registers its models
