"""A manifest of format 2 says what format 1 took for granted. No stored file changes."""

import json
from pathlib import Path
from typing import Any

from django.db import migrations

PAGE_FACTS = ["url", "host", "domain", "language", "confidence", "links", "invalid_links", "scripts", "inline"]


def describe_builds(apps: Any, _: object) -> None:
    columns = json.loads(Path(__file__).with_name("format_1_columns.json").read_bytes())
    builds = apps.get_model("studies", "Build").objects
    manifests: dict[int, Any] = dict(builds.filter(manifest__format=1).values_list("pk", "manifest"))
    for pk, manifest in manifests.items():
        has_pages, directory = "pages" in manifest["answers"], manifest["provenance"]["directory"]
        is_of_a_crawl = directory is None or directory.startswith("CC-MAIN-")
        added = {
            "format": 2,
            "answers": sorted([*manifest["answers"], "links between hosts"]) if has_pages else manifest["answers"],
            "directory_key": directory if is_of_a_crawl else f"unrecorded for build {pk}",
            "page_table_versions": [1] if has_pages else [],
            "page_facts": PAGE_FACTS if has_pages else [],
            "products": {name: {"version": 1, "files": [f"{name}.parquet"]} for name in manifest.pop("files")},
            "columns": columns,
        }
        builds.filter(pk=pk).update(manifest=manifest | added)


class Migration(migrations.Migration):
    dependencies = [("studies", "0002_chosen_lists")]
    operations = [migrations.RunPython(describe_builds)]
