from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0005_page_table_version")]

    operations = [
        migrations.AddField("dataset", "release", models.JSONField(null=True)),
        migrations.AlterField(
            model_name="dataset",
            name="kind",
            field=models.CharField(
                blank=True,
                choices=[
                    ("warc", "full pages (WARC, ARC)"),
                    ("wat", "WAT extracts"),
                    ("pairs", "imported language pairs"),
                    ("graph", "a web graph"),
                ],
                max_length=5,
            ),
        ),
    ]
