from typing import Any

from django.core.management.base import CommandParser

from explorer.management.base import PATIENCE_SECONDS, AtlasCommand
from ingest.errors import InputError
from ingest.kinds.pack.request import NameTakenError, PackRequest
from studies.builds.errors import blaming_pack
from studies.tables.description import describe_contents
from studies.tables.formatting import listed, sentences
from studies.versions.access import open_build
from studies.versions.changes import asking_for, submit


class Command(AtlasCommand):
    help = "Make a dataset of a pack, with its studies. Nothing is counted again, and a refusal changes nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        for option in PackRequest.declared("option").values():
            parser.add_argument(option.flag, **option.settings)
        parser.add_argument("--as", dest="name", metavar="NAME", default="", help="By default, the name in the pack.")
        parser.add_argument("--public", action="store_true", help="Let everyone see the dataset, not only staff.")

    def handle(self, *args: Any, **options: Any) -> None:
        asking = asking_for(options["name"], options["public"], PATIENCE_SECONDS, self.stderr.write)
        try:
            build = open_build(submit(PackRequest(location=options["location"]), asking).name, sees_private=True)
        except NameTakenError as error:
            raise InputError(f"{error} --as NAME gives it one.") from None
        numbers = [str(number) for number in sorted(run.number for run in build.finished_runs())]
        studies = f"Its stud{'ies are numbers' if len(numbers) > 1 else 'y is number'} {listed(numbers)}."
        with blaming_pack(build):
            contents = f"{build.name}, version {build.version}: {describe_contents(build)}."
        self.say(sentences(contents, studies * bool(numbers), f"Browse it at /d/{build.name}/."))
