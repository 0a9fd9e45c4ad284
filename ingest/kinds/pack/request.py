import errno
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any, Self

import msgspec
from django import forms
from django.conf import settings
from django.db import DataError, IntegrityError

from ingest.declared import declare
from ingest.errors import InputError, TemporaryError, refusal_at
from ingest.formats.pack_files import EXTENSION, check_size
from ingest.jobs.model import ACTIVE, FINISHED, State
from ingest.kinds.builds import Arrival
from ingest.kinds.pack.arriving import arriving
from ingest.kinds.pack.held import Held, write_inputs
from ingest.kinds.requests import Asking, IncompleteError, Option, Plan, Request, RequestForm
from ingest.models import Dataset, Shard
from ingest.models.shards import READ, UNREAD
from ingest.network.patience import PersonPatience
from ingest.network.servers import HTTP
from ingest.recipes.inputs import PageTable, ShardEntry
from ingest.sources.source import MAX_LOCATION_BYTES, Source

_ONE_WAY = "Give one pack: a file, an address, or one in the import folder."


class NameTakenError(InputError):
    pass


@dataclass(frozen=True)
class PackRequest(Request):
    command = "open"
    title, default_name, adds_own_data = "Open a pack", "", False
    introduction = (
        "A pack is a dataset that someone has counted, as one file. Its figures are theirs, and cannot be checked here."
    )
    invitation = "If someone has given you a dataset as a file, or its address, {link}."
    foremost = ("upload", "location", "local_file")

    upload: Any = declare(
        None,
        forms.FileField(
            required=False,
            allow_empty_file=True,
            label="File",
            help_text=f"Of up to {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB. Put a larger one in the import "
            "folder, or give its address.",
        ),
    )
    location: str = declare(
        "",
        forms.CharField(
            required=False,
            max_length=MAX_LOCATION_BYTES,
            widget=forms.TextInput({"class": "vURLField"}),
            label="Or its address",
            help_text="Such as https://example.org/d/NAME/dataset.atlas. The page waits while it is downloaded.",
        ),
        option=Option("location", "The pack: a file, or an http(s) or s3 URL.", metavar="FILE_OR_URL"),
    )
    local_file: str = declare("", forms.ChoiceField(required=False, label="Or in the import folder"))

    def plan(self, asking: Asking) -> Plan:
        return _PackPlan(self, asking)

    @classmethod
    def prepare_form(cls, form: RequestForm, asking: Asking) -> None:
        """A link that leads out of the folder is not offered."""
        folder = settings.ATLAS_IMPORT_FOLDER.resolve()
        files = (file for file in sorted(folder.rglob(f"*{EXTENSION}")) if file.resolve().is_relative_to(folder))
        names = [str(file.relative_to(folder)) for file in files]
        form.fields["local_file"].choices = [(name, name) for name in names and ["", *names]]  # type: ignore[attr-defined]

    @classmethod
    def from_form(cls, form: RequestForm, asking: Asking) -> Self:
        request = super().from_form(form, asking)
        if not (ways := sum(way not in (None, "") for way in (request.upload, request.location, request.local_file))):
            raise IncompleteError(_ONE_WAY, hint=_ONE_WAY)
        if ways > 1:
            raise InputError(_ONE_WAY)
        if request.local_file:
            return replace(request, location=str(settings.ATLAS_IMPORT_FOLDER / request.local_file))
        if request.location and not request.location.startswith(HTTP):  # staff may read no other file of the server's
            raise refusal_at("location", "An address starts with https:// or http://.")
        return request


class _PackPlan(Plan):
    """It reads nothing until it is started, since a form makes a plan at every change."""

    chooses_lists = False

    def __init__(self, request: PackRequest, asking: Asking) -> None:
        self._upload, self._asking = request.upload, asking
        self._source = Source.named(request.location) if request.upload is None else Source("")
        self._file_name = self._source.name if request.upload is None else str(request.upload)
        self._place = Dataset()  # for its key: the files are stored before there is a row to lock

    def cost(self) -> list[str]:
        download = ["It is downloaded first, while this page waits."] * self._source.location.startswith(HTTP)
        return [f"{self._file_name} will be checked, and become a dataset. Nothing is counted again.", *download]

    def announcement(self) -> list[str]:
        return []

    @contextmanager
    def fetched(self) -> Iterator[str]:
        try:
            with arriving(self._place), ExitStack() as stack:
                self._arrival = self._asking.builds.arrival(self._open(stack), self._file_name, self._place.folder)
                name = self._asking.name or self._arrival.name
                if existing := Dataset.objects.filter(name=name).first():
                    self._check_is_held(existing)
                else:
                    self._arrival.store()
                self._is_stored = not existing
                yield name
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise InputError(f"{self._file_name} was not opened, since the disk is full.") from None

    def needs_consent(self, dataset: Dataset) -> bool:
        return False  # it adds to none

    def queue(self, dataset: Dataset) -> None:
        if dataset.revision or not self._is_stored:  # it may have been made while the pack was being stored
            self._check_is_held(dataset)
            self._asking.notify(f"{dataset} holds this pack already.")
            return
        arrival = self._arrival
        try:
            dataset.revise(key=self._place.key, **_describing(arrival))
            shards = (_shard_row(dataset, position, entry) for position, entry in enumerate(arrival.shards))
            Shard.objects.bulk_create(shards, batch_size=500)
        except (DataError, IntegrityError, OverflowError, ValueError):
            raise InputError(f"{self._file_name} cannot be opened: what it says of its files is not valid.") from None
        write_inputs(dataset, arrival.inputs)
        arrival.install(dataset)

    def _check_is_held(self, dataset: Dataset) -> None:
        if dataset.particulars.get("identity") != self._arrival.identity:
            raise NameTakenError(f"There is a dataset named {dataset} already. Give the pack another name.")
        if not self._asking.builds.is_whole(dataset):
            raise NameTakenError(
                f"{dataset} came from this pack, but its version was withdrawn or has lost files. "
                "Delete the dataset, or give the pack another name."
            )

    def _open(self, stack: ExitStack) -> IO[bytes]:
        if self._upload is not None:
            upload: IO[bytes] = self._upload.file
            return upload
        if self._source.is_local:
            return stack.enter_context(self._source.open())
        file = stack.enter_context(tempfile.TemporaryFile(dir=settings.ATLAS_HOME))  # noqa: SIM115
        chunks = self._source.chunks(PersonPatience(self._file_name, self._asking.patience))
        try:
            for chunk in stack.enter_context(closing(chunks)):
                check_size(self._file_name, max(self._source.size or 0, file.tell()))
                file.write(chunk)
                if file.tell() == len(chunk) > 1 and not chunk.startswith(b"PK"):
                    break  # it is no zip, however much follows
        except TemporaryError as error:
            raise InputError(f"{error}.") from None
        return file


def _describing(arrival: Arrival) -> dict[str, object]:
    """The fields of its dataset."""
    origin = arrival.inputs.provenance
    was = f"version {arrival.version} of {arrival.name}, written by {origin.pack}"
    held = Held(
        arrival.identity, was, arrival.inputs.request.kind, arrival.notice, arrival.relations, arrival.has_inputs
    )
    return {
        "particulars": msgspec.to_builtins(held),
        "own_words": msgspec.to_builtins(arrival.about),
        "synthetic": origin.synthetic,
        "format": origin.kind if origin.kind in Dataset.Format.values else "",
        "crawl_files": arrival.crawl_files,
    }


def _shard_row(dataset: Dataset, position: int, entry: ShardEntry) -> Shard:
    """One that was waiting when it was packed will never be read."""
    if entry.state not in (*ACTIVE, *READ, *UNREAD) or (entry.page_table and entry.state not in FINISHED):
        raise ValueError(entry.state)
    table = entry.page_table or PageTable("", 1, "", 0, {})
    return Shard(
        dataset=dataset,
        location=f"pack:{position:07}",
        source=entry.source,
        state=State.CANCELLED if entry.state in ACTIVE else entry.state,
        reason=entry.reason,
        page_table=table.file,
        page_table_version=table.version,
        suffix_list=table.suffix_list,
        pages=table.pages,
        skipped=table.skipped,
        revisits=table.revisits,
        revisited_pages=entry.revisited_pages,
        sha256=table.sha256,
    )
