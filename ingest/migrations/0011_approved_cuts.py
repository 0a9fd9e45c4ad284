from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ingest", "0010_package_members")]
    operations = [migrations.AddField("slice", "approved_revision", models.PositiveBigIntegerField(null=True))]
