"""What now belongs in folders waits in one column of each row, for `studies.versions.older_rows`."""

from typing import Any

from django.db import migrations, models

FIRST_EDITION_LACKS = ["distances", "power-law fits", "the verdicts on growth", "named communities"]


def gather_results(apps: Any, _: object) -> None:
    runs = apps.get_model("studies", "Study").objects
    for pk in list(runs.values_list("pk", flat=True)):
        run = runs.get(pk=pk)
        samples = run.measurements.order_by("repeat", "files")
        is_first_edition = run.edition == 1
        results = {
            "samples": list(samples.values("files", "repeat", "figures", "distributions", "top_sites", "degree_fits")),
            "files": {"network.html": run.network_page, "members.parquet": run.members_file},
            "network": run.network,
            "columns": run.build.older_manifest["columns"] if is_first_edition else run.columns,
            "lacks": FIRST_EDITION_LACKS if is_first_edition else [],
        }
        runs.filter(pk=pk).update(older_results=results)


def rename_permissions(apps: Any, _: object) -> None:
    apps.get_model("auth", "Permission").objects.filter(codename__endswith="_measurement").delete()
    for verb in ("view", "add", "change", "delete"):
        held = apps.get_model("auth", "Permission").objects.filter(content_type__app_label="studies")
        held.filter(codename=f"{verb}_study").update(codename=f"{verb}_scalingrun")


class Migration(migrations.Migration):
    dependencies = [("studies", "0007_manifests_of_format_3"), ("auth", "0012_alter_user_first_name_max_length")]
    operations = [
        migrations.RenameField("build", "manifest", "older_manifest"),
        migrations.AddField("study", "older_results", models.JSONField(null=True)),
        migrations.RunPython(gather_results),
        migrations.RunPython(rename_permissions),
    ]
