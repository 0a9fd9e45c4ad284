from django.db import migrations, models

STATES = ["queued", "running", "done", "damaged", "failed", "cancelled", "withdrawn"]


class Migration(migrations.Migration):
    dependencies = [("studies", "0005_study_editions")]

    operations = [
        migrations.AlterField(
            "build",
            "state",
            models.CharField(max_length=9, choices=[(state, state.title()) for state in STATES], default="queued"),
        ),
        migrations.AddField("build", "withheld", models.BooleanField(default=False)),
        migrations.AddField("build", "withdrawn_studies", models.JSONField(default=list)),
    ]
