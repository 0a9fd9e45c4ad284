"""Format 1 counted a file once for each of its names. Its numbered builds stay as they are."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Count, F, Value
from django.db.models.functions import Length, Substr


def note_damage(apps: Apps, _: object) -> None:
    """It is the part of the reason between these words and the full stop."""
    before = Length("source") + Value(len(" is damaged: "))
    damaged = apps.get_model("ingest", "Shard").objects.filter(state="damaged")
    damaged.update(damage=Substr("reason", before + 1, Length("reason") - before - 1))


def count_twins_once(apps: Apps, _: object) -> None:
    datasets = apps.get_model("ingest", "Dataset").objects
    counted = apps.get_model("ingest", "Shard").objects.filter(state__in=["done", "damaged"])
    files = list(counted.values("dataset", "sha256").annotate(names=Count("pk")).filter(names__gt=1))
    for file in files:
        twins = counted.filter(dataset=file["dataset"], sha256=file["sha256"])
        first, *others = sorted(
            twins, key=lambda one: (not one.source.startswith("crawl-data/"), one.source, one.location)
        )
        for twin in others:
            twins.filter(pk=twin.pk).update(
                state="duplicate",
                reason=f"{twin.source} is the same file as {first.source}, and counts once.",
                **{field: getattr(first, field) for field in ("page_table", "pages", "skipped", "suffix_list")},
            )
    datasets.filter(pk__in={file["dataset"] for file in files}).update(revision=F("revision") + 1)
    datasets.update(may_have_spare_tables=True)


def stop_unwanted_directories(apps: Apps, _: object) -> None:
    parts = apps.get_model("ingest", "DirectoryPart").objects
    unwanted = parts.filter(state__in=["queued", "running"], directory__waiting_datasets=None)
    unwanted.update(state="cancelled", reason="", token=None, worker="", lease_until=None, sent_at=None)


class Migration(migrations.Migration):
    dependencies = [("ingest", "0002_copies")]
    operations = [migrations.RunPython(step) for step in (note_damage, count_twins_once, stop_unwanted_directories)]
