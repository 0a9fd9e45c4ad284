from typing import Any

from django.core.management.base import CommandParser

from explorer.fleet.coordinator import coordinating
from explorer.management.base import DatasetCommand
from explorer.management.watching import wait_for_study
from studies.graph.scaling.requests import RunRequest, request_run
from studies.versions.access import open_build


class Command(DatasetCommand):
    help = "Run a graph scaling study and wait. The same parameters on the same build give the same study back."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--sizes", metavar="1,2,4", help="Numbers of files. By default they double up to all.")
        parser.add_argument("--repeats", metavar="R", help="Samples at each size. By default 1.")
        parser.add_argument("--seed", metavar="S", help="Which samples to draw. By default 0.")
        parser.add_argument("--level", choices=["domain", "host"], help="What a vertex is. By default domain.")

    def handle(self, *args: Any, **options: Any) -> None:
        build = open_build(options["name"], sees_private=True)
        study = request_run(build, {name: options[name] or "" for name in RunRequest.form_fields()})
        with coordinating(on_demand=True):
            wait_for_study(study)
        self.say(f"Study {study.pk} is done. See it at /d/{build.name}/graph/{study.pk}/.")
