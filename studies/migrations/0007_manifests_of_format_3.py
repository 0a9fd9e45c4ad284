"""A manifest of format 3 stands by itself, and nothing public names a file by its address."""

import re
from typing import Any
from urllib.parse import unquote, urlsplit

from django.db import migrations
from django.db.models import Q

LISTS = ["platform_list", "library_rules", "asset_list", "owner_list", "advisories", "compromised_hosts", "type_model"]
COMMON_CRAWL = re.compile(r"s3://commoncrawl/|https?://([\w-]+\.)*commoncrawl\.org/")
FILE_NAME = re.compile(r"[^;&=?#]*\.[A-Za-z][A-Za-z0-9]{1,6}(?=[;&?#]|\Z)")
ANOTHER_FILE = re.compile(
    r"(the same file as|also in|the start of) (?:https?|s3)://.*(, (?:and counts once|which counts instead))"
)


def public_name(name: str) -> str:
    if not name.startswith(("http://", "https://", "s3://")) or COMMON_CRAWL.match(name):
        return name
    found = FILE_NAME.match(unquote(urlsplit(name).path).rpartition("/")[2])
    return found[0] if found and found[0].isprintable() else "download"


def hide_addresses(apps: Any, _: object) -> None:
    for model, field in [("Dataset", "pairs_source"), ("Directory", "source"), ("AdvisoryList", "source")]:
        rows = apps.get_model("ingest", model).objects
        for pk, name in list(rows.filter(**{f"{field}__contains": "://"}).values_list("pk", field)):
            rows.filter(pk=pk).update(**{field: public_name(name)})
    shards = apps.get_model("ingest", "Shard").objects
    named = shards.filter(Q(source__contains="://") | Q(reason__contains="://"))
    for pk, source, reason in list(named.values_list("pk", "source", "reason")):
        name, reason = public_name(source), ANOTHER_FILE.sub(r"\1 another file\2", reason)
        shards.filter(pk=pk).update(source=name, reason=reason.replace(source, name))
    failed = apps.get_model("studies", "Build").objects.filter(reason__contains="://")
    failed.update(reason="A page table is missing from storage, and could not be made again.")


def describe_builds(apps: Any, _: object) -> None:
    slices, site_choices = (apps.get_model("ingest", name).objects for name in ("Slice", "SiteChoice"))

    def choices_of(dataset: int | None) -> list[dict[str, Any]]:
        """As far back as its parents still exist."""
        row = slices.filter(dataset=dataset).first() or site_choices.filter(dataset=dataset).first()
        if row is None:
            return []
        choice = {name: row.criteria.get(name, "") for name in ("language", "suffix", "type")}
        return [*choices_of(getattr(row, "parent_id", None)), choice | {"is_listed": bool(row.criteria.get("domains"))}]

    for row in slices.exclude(inheritance=None):
        origin = with_lists_apart(row.inheritance["provenance"], ["platform_list", "type_model"])
        inheritance = row.inheritance | {"provenance": origin, "choices": choices_of(row.dataset_id)}
        slices.filter(pk=row.pk).update(inheritance=inheritance)
    builds = apps.get_model("studies", "Build").objects
    for pk in list(builds.filter(manifest__format=2).values_list("pk", flat=True)):
        build = builds.get(pk=pk)
        origin = with_lists_apart(build.manifest["provenance"], LISTS)
        origin["source"] = public_name(origin["source"])
        origin["directory"] = origin["directory"] and public_name(origin["directory"])
        added = {
            "format": 3,
            "dataset": build.dataset.name,
            "version": build.number,
            "made_on": str(build.finished_at.date()),
            "provenance": origin,
            "crawl_files": build.dataset.crawl_files,
            "choices": choices_of(build.dataset_id),
        }
        builds.filter(pk=pk).update(manifest=build.manifest | added)


def with_lists_apart(provenance: dict[str, Any], kept: list[str]) -> dict[str, Any]:
    others = {name: value for name, value in provenance.items() if name not in LISTS}
    return others | {"lists": {name: provenance[name] for name in kept if name in provenance}}


class Migration(migrations.Migration):
    dependencies = [("studies", "0006_withdrawn_versions"), ("ingest", "0011_approved_cuts")]
    operations = [migrations.RunPython(hide_addresses), migrations.RunPython(describe_builds)]
