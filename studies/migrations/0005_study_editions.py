"""Studies that have ended keep what they measured, as the first edition. Those under way start again."""

from typing import Any

from django.db import migrations, models


def start_again(apps: Any, _: object) -> None:
    """The rest of their samples would be measured differently from those that they have."""
    under_way = apps.get_model("studies", "Study").objects.filter(state__in=["queued", "running"])
    apps.get_model("studies", "Measurement").objects.filter(study__in=under_way).delete()
    under_way.update(edition=2, network=None, network_page="")


class Migration(migrations.Migration):
    dependencies = [("studies", "0004_build_progress")]
    operations = [
        migrations.AddField("study", "edition", models.PositiveSmallIntegerField(default=1)),
        migrations.AlterField("study", "edition", models.PositiveSmallIntegerField(default=2)),
        migrations.AddField("study", "columns", models.JSONField(default=dict)),
        migrations.AddField("study", "members_file", models.TextField(blank=True)),
        migrations.AddField("measurement", "degree_fits", models.JSONField(default=dict)),
        migrations.RemoveConstraint("study", "study_runs_once"),
        migrations.AddConstraint(
            "study",
            models.UniqueConstraint(
                fields=("build", "sizes", "repeats", "seed", "level", "edition"), name="study_runs_once"
            ),
        ),
        migrations.RunPython(start_again),
    ]
