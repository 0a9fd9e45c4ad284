"""Older releases counted an archive once for each of its packings. Their numbered builds stay as they are."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Count, F, Q

_COUNTED = ["done", "damaged"]
_OLDER = Q(sections__isnull=True) & ~Q(sha256="")


def index_repacked_files_again(apps: Apps, _: object) -> None:
    """The build compares their page tables."""
    traced = apps.get_model("ingest", "Shard").objects.filter(state="done").exclude(opening="")
    alike = traced.values("dataset", "opening", "pages").annotate(files=Count("pk")).filter(files__gt=1)
    datasets = apps.get_model("ingest", "Dataset").objects.filter(pk__in={files["dataset"] for files in alike})
    datasets.update(revision=F("revision") + 1)


def read_miscounted_packages_again(apps: Apps, _: object) -> None:
    """Only the file tells which rows are of an archive that failed its checksum, or that another package holds."""
    shards = apps.get_model("ingest", "Shard").objects
    holders: dict[tuple[int, str], tuple[str, int]] = {}
    for package in list(shards.filter(state__in=_COUNTED).exclude(members="").order_by("-pages", "pk")):
        whole = package.marks, package.pages
        others = {holders.setdefault((package.dataset_id, member), whole) for member in package.members.split()}
        if others != {whole} or package.damage.endswith("do not match their checksum"):
            place = {"dataset_id": package.dataset_id, "location": package.location, "is_repeat": True}
            shards.get_or_create(**place, defaults={"source": package.source})


class Migration(migrations.Migration):
    dependencies = [("ingest", "0011_approved_cuts")]

    operations = [
        migrations.AddField("shard", "whole_table", models.TextField(blank=True)),
        migrations.AddField("shard", "contents", models.CharField(blank=True, max_length=64)),
        migrations.AddField("shard", "sections", models.JSONField(null=True)),
        migrations.AddIndex("shard", models.Index(fields=["contents"], name="shard_contents")),
        migrations.AddIndex(
            "shard", models.Index(fields=["dataset", "pages"], condition=_OLDER, name="older_readings")
        ),
        migrations.RunPython(index_repacked_files_again),
        migrations.RunPython(read_miscounted_packages_again),
    ]
