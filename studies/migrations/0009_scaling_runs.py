from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0008_results_apart"), ("contenttypes", "0002_remove_content_type_name")]
    operations = [
        migrations.DeleteModel("Measurement"),
        *(migrations.RemoveField("study", name) for name in ("columns", "network", "network_page", "members_file")),
        migrations.RenameModel("Study", "ScalingRun"),
        migrations.AlterModelOptions("scalingrun", {"verbose_name": "study", "verbose_name_plural": "scaling studies"}),
        migrations.AlterField("scalingrun", "build", models.ForeignKey("studies.build", models.CASCADE, "runs")),
    ]
