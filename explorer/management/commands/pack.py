import zipfile
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.management.base import CommandParser
from django.template.defaultfilters import filesizeformat

from explorer.exports.pack import write_pack
from explorer.management.base import AtlasCommand
from ingest.errors import InputError
from ingest.formats.pack_files import EXTENSION
from studies.builds.errors import blaming_pack
from studies.packs.format import CONTENTS_FILE
from studies.pages.arguments import open_mentioned
from studies.tables.formatting import counted


class Command(AtlasCommand):
    help = "Write one version of a dataset, with its finished studies, as one file that anyone can open."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME[@VERSION]", help="The dataset. By default, its latest version.")
        parser.add_argument("file", metavar="FILE", type=Path, help=f"Where to write it: NAME{EXTENSION}, by custom.")
        parser.add_argument(
            "--pages", action="store_true", help="Add the page tables, so that it can be sliced and reindexed."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        build, target = open_mentioned(options["name"], sees_private=True), options["file"].expanduser()
        try:
            target = target / f"{build.name}{EXTENSION}" if target.is_dir() else target
            _check_may_replace(target)
            file = (partial := target.with_name(f"{build.name}.{uuid4().hex}.partial")).open("xb")
        except OSError as error:
            raise InputError(f"{target} cannot be written: {error.strerror}.") from None
        try:
            with file, blaming_pack(build):
                has_pages = write_pack(build, file, with_pages=options["pages"])
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        if options["pages"] and not has_pages:
            self.stderr.write(f"{build.name} keeps no page tables, so the pack has none.")
        studies, size = counted(len(build.finished_runs()), "study", "studies"), filesizeformat(target.stat().st_size)
        self.say(f"Packed {build.full_name} with {studies}: {target}, {size}.")


def _check_may_replace(target: Path) -> None:
    if not target.exists() or (target.is_file() and (target.suffix == EXTENSION or not target.stat().st_size)):
        return
    if not (target.is_file() and zipfile.is_zipfile(target) and zipfile.Path(target, CONTENTS_FILE).exists()):
        raise InputError(f"{target} exists, and is no pack. Choose another file.")
