"""A manifest of format 3 stands by itself, and nothing public names a file by its address."""

import re
from typing import Any
from urllib.parse import unquote, urlsplit

from django.db import migrations
from django.db.models import Q

LISTS = ["platform_list", "library_rules", "asset_list", "owner_list", "advisories", "compromised_hosts", "type_model"]
INHERITED = {"crawl", "kind", "detector", "pages_per_site", "language", "suffix", "type", "since", "until", "latest"}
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


def request_of(dataset: Any, origin: dict[str, Any], is_current: bool) -> dict[str, Any]:
    """`origin` is the provenance of a build of it, which knows better than the rows what was there at the time."""
    drawn = {"crawl": origin["crawl"], "seed": origin["seed"], "detector": dataset.detector}
    if dataset.made_of == "slice":
        kind, values = "slice", dataset.slice.criteria
    elif dataset.made_of == "sites":
        row = dataset.site_choice
        sizes = {"sites": is_current and row.sites, "pages_per_site": row.pages_per_site}
        kind, values = "sites", drawn | row.criteria | sizes
    elif dataset.kind == "graph":
        kind, values = "graph", {"release": dataset.release["id"], "crawl": origin["detector"] and origin["directory"]}
    elif dataset.kind == "pairs":
        kind, values = "pairs", {"file": origin["source"], "date": origin.get("date")}
    elif origin["crawl"]:
        held = dataset.shards.filter(is_repeat=False, source__startswith=f"crawl-data/{dataset.crawl}")
        kind, values = "sample", drawn | {"kind": dataset.kind, "file_count": is_current and held.count()}
    else:
        kind, values = "files", {"detector": dataset.detector}
    values = values | {"domains": values.get("domains") and origin.get("domain_list")}
    return {"kind": kind, "values": {name: value for name, value in values.items() if value or name == "seed"}}


def lineage_of(dataset: Any) -> list[dict[str, Any]]:
    """As far back as its parents still exist."""
    if not (parent := dataset.made_of == "slice" and dataset.slice.parent):
        return []
    asked = request_of(parent, {"crawl": parent.crawl, "seed": None, "domain_list": True}, is_current=False)
    told = {name: value for name, value in asked["values"].items() if name in {*INHERITED, "domains"}}
    return [*lineage_of(parent), asked | {"values": told}]


def describe_builds(apps: Any, _: object) -> None:
    slices = apps.get_model("ingest", "Slice").objects
    for row in slices.exclude(inheritance=None):
        origin = with_lists_apart(row.inheritance["provenance"])
        inheritance = row.inheritance | {"provenance": origin, "lineage": lineage_of(row.dataset)}
        slices.filter(pk=row.pk).update(inheritance=inheritance)
    builds = apps.get_model("studies", "Build").objects
    for pk in list(builds.filter(manifest__format=2).values_list("pk", flat=True)):
        build = builds.get(pk=pk)
        origin = with_lists_apart(build.manifest["provenance"])
        origin["source"] = public_name(origin["source"])
        origin["directory"] = origin["directory"] and public_name(origin["directory"])
        added = {
            "format": 3,
            "dataset": build.dataset.name,
            "version": build.number,
            "made_on": str(build.finished_at.date()),
            "provenance": origin,
            "crawl_files": build.dataset.crawl_files,
            "request": request_of(build.dataset, origin, build.revision == build.dataset.revision),
            "lineage": lineage_of(build.dataset),
        }
        builds.filter(pk=pk).update(manifest=build.manifest | added)


def with_lists_apart(provenance: dict[str, Any]) -> dict[str, Any]:
    others = {name: value for name, value in provenance.items() if name not in LISTS}
    return others | {"lists": {name: provenance[name] for name in LISTS if provenance.get(name)}}


class Migration(migrations.Migration):
    dependencies = [("studies", "0006_withdrawn_versions"), ("ingest", "0011_approved_cuts")]
    run_before = [("ingest", "0013_kinds")]
    operations = [migrations.RunPython(hide_addresses), migrations.RunPython(describe_builds)]
