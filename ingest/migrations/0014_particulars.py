from django.db import migrations

MOVED = ["release", "pairs_file", "pairs_source", "pairs_date"]


class Migration(migrations.Migration):
    dependencies = [("ingest", "0013_kinds")]
    operations = [migrations.RemoveField("dataset", name) for name in MOVED]
