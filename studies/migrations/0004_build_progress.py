from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0003_manifests_of_format_2")]
    operations = [migrations.AddField(model_name="build", name="made", field=models.FloatField(default=0))]
