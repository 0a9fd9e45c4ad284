from explorer.admin import advisories, builds, datasets, jobs, shards, studies  # noqa: F401 - each registers its models
