import io
import shutil
import sys
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.management.base import CommandParser

from explorer.exports.files import File, find_file
from explorer.management.base import DatasetCommand
from explorer.sign_in import site_address
from ingest.errors import InputError
from studies.builds.errors import blaming_pack
from studies.pages.arguments import collect, open_version, split_mention


class Command(DatasetCommand):
    help = "Write a table, a chart, the report or a whole version on standard output: the same bytes as its URL gives."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "file",
            metavar="FILE",
            help="What its URL ends in, such as `hosts.parquet`, `chord.svg`, `report.html` or `dataset.zip`. "
            "A table's name alone gives CSV.",
        )
        parser.add_argument("parameters", metavar="key=value", nargs="*", help="The parameters that its URL takes.")

    def handle(self, *args: Any, **options: Any) -> None:
        ask_for = find_file(options["file"], site_address())
        if bare := [text for text in options["parameters"] if "=" not in text]:
            raise InputError(f"Write the parameter {bare[0]} as key=value.")
        name, version = split_mention(options["name"])
        pairs = [text.split("=", 1) for text in options["parameters"]]
        values = collect(pairs if version is None else [*pairs, ["v", str(version)]])
        with blaming_pack(build := open_version(name, values, sees_private=True)):
            file = ask_for(build, values)
            if not file.is_text and sys.stdout.isatty():
                raise InputError(f"{options['file']} is not text. Send it to a file, by adding `> {file.name}`.")
            _write(file, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _write(file: File, output: IO[bytes]) -> None:
    """A failure leaves no output. CSV starts only once its query has run, and the rest are made in full first."""
    if file.name.endswith(".csv"):
        file.write(output)
        return
    with TemporaryFile(dir=settings.ATLAS_HOME) as whole:
        with io.BufferedWriter(_Unseekable(whole)) as writer:
            file.write(writer)
        whole.seek(0)
        shutil.copyfileobj(whole, output)


class _Unseekable(io.RawIOBase):
    """As the site's downloads are, since a zip file is laid out otherwise where its writer can go back."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._file.write(data)
