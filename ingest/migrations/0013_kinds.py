"""One column names a dataset's kind, and one holds what only that kind reads."""

from typing import Any

from django.db import migrations, models

FORMATS = [("warc", "full pages (WARC, ARC)"), ("wat", "WAT extracts")]


def name_kinds(apps: Any, _: object) -> None:
    datasets = apps.get_model("ingest", "Dataset").objects
    for one in datasets.filter(format__in=["graph", "pairs"]):
        one.made_of, one.format = one.format, ""
        one.particulars = one.release or {"file": one.pairs_file, "source": one.pairs_source, "date": one.pairs_date}
        one.has_shed_tables = one.shards.filter(state="done", page_table="").exists()
        if one.next_directory_id and not one.has_shed_tables:
            one.revision += 1  # a count may have given way to that directory, and must follow if it is given up
        one.save()
    datasets.filter(made_of="files").exclude(crawl="").update(made_of="sample")


class Migration(migrations.Migration):
    dependencies = [("ingest", "0012_sections")]
    operations = [
        migrations.RenameField("dataset", "kind", "format"),
        migrations.AlterField("dataset", "format", models.CharField(blank=True, choices=FORMATS, max_length=5)),
        migrations.AlterField("dataset", "made_of", models.CharField(default="files", max_length=30)),
        migrations.AddField("dataset", "particulars", models.JSONField(default=dict)),
        migrations.AddField("dataset", "has_shed_tables", models.BooleanField(default=False)),
        migrations.RunPython(name_kinds),
    ]
