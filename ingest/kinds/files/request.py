from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

from django import forms
from django.conf import settings

from ingest.datasets.changed_files import changed_urls
from ingest.datasets.language_model import choose_detector
from ingest.datasets.shards import queue_sources
from ingest.declared import declare
from ingest.errors import InputError, at_field, refusal_at
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.plurals import counted
from ingest.formats.readers.archive import Archive
from ingest.kinds.fields import detector_field
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.probes import MODEL
from ingest.kinds.requests import Asking, Option, Plan, Request, RequestForm
from ingest.models import Dataset
from ingest.models.shards import READ
from ingest.network.servers import COMMON_CRAWL
from ingest.recipes.inputs import ShardEntry
from ingest.sources.folders import flaws_in
from ingest.sources.source import Source

_COMMON_CRAWL_URL = "https://data.commoncrawl.org"
_MOST_NAMED = 20


def _find_archives(texts: list[str], asking: Asking) -> tuple[Source, ...]:
    sources: list[Source] = []
    for text in texts:
        try:
            sources += Source.named(text).archives()
        except InputError as error:
            asking.faults.append(str(error))
    return tuple(sources)


@dataclass(frozen=True)
class FilesRequest(Request):
    usage = "--files, --kind and --seed go with --crawl."
    title, default_name = "My own files", "mine"
    introduction = (
        "This reads web archives from the import folder, on the machine that runs this site. "
        "The command crawl-atlas ingest also takes other folders, and URLs."
    )
    offer = Offer(
        "All that a sample answers, for web archives that you have: WARC, WACZ, WAT or ARC files.",
        [Question.LINKS, Question.SHARING, Question.GROWTH, Question.SCRIPTS],
        Wait.MINUTES,
        download="Only a language model of 1 MB",
        time="A minute or two for each GB",
        command="ingest mine archives/",
        button="Choose files",
        place=5,
    )
    probes = (MODEL,)
    foremost = ("all_local_files", "local_files")

    sources: Sequence[Source] = declare(
        (),
        option=Option(
            "sources", "Archive files, folders, or http(s) or s3 URLs.", _find_archives, metavar="SOURCE", nargs="*"
        ),
    )
    all_local_files: bool = declare(False, forms.BooleanField(required=False, initial=True, label="All files"))
    local_files: Sequence[str] = declare(
        (), forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Or only these")
    )
    detector: str = detector_field()
    synthetic: bool = False

    def plan(self, asking: Asking) -> Plan:
        return FilesPlan(self, asking)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(detector=dataset.detector)

    @classmethod
    def commands(cls, name: str, values: Mapping[str, Any], files: Sequence[ShardEntry]) -> list[list[str]]:
        names = [file.source for file in files if file.state in READ]
        places = [f"{_COMMON_CRAWL_URL}/{file}" if file.startswith("crawl-data/") else file for file in names]
        places = [f"./{place}" if place.startswith("-") else place for place in places]
        can_be_typed = 0 < len(places) == len({*places}) <= _MOST_NAMED and "".join(places).isprintable()
        return super().commands(name, {**values, "sources": places if can_be_typed else ["FOLDER"]}, files)

    @classmethod
    def from_command(cls, given: Mapping[str, Any], asking: Asking) -> Self:
        request = super().from_command(given, asking)
        if not request.sources and (asking.faults or not asking.find_dataset().pk):
            advice = "Name some files, folders or URLs, or give --crawl and --files, or --webgraph."
            raise InputError("\n".join(asking.faults) or advice)
        return request

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        """The dataset may be public, and the folder may hold files that are not for it."""
        return {"name": dataset.name, "all_local_files": False}

    @classmethod
    def prepare_form(cls, form: RequestForm, asking: Asking) -> None:
        """A link that leads out of the folder is not offered."""
        folder = settings.ATLAS_IMPORT_FOLDER.resolve()
        inside = ((file, flaw) for file, flaw in flaws_in(folder).items() if file.resolve().is_relative_to(folder))
        flaws = {str(file.relative_to(folder)): flaw for file, flaw in inside}
        names = [name for name, flaw in flaws.items() if not flaw]
        others = [f"{name.encode(errors='replace').decode()} {flaw}." for name, flaw in flaws.items() if flaw]
        if others[_MOST_NAMED:]:
            others[_MOST_NAMED:] = [f"And {len(others) - _MOST_NAMED:,} more."]
        count = f"That is {counted(len(names), 'archive')} in {folder}.{' It leaves out:' * bool(others)}"
        form.fields["all_local_files"].help_text = "\n".join([count, *others])
        form.fields["local_files"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]

    @classmethod
    def from_form(cls, form: RequestForm, asking: Asking) -> Self:
        request, folder = super().from_form(form, asking), settings.ATLAS_IMPORT_FOLDER.resolve()
        if not (offered := [name for name, _ in form.fields["local_files"].choices]):  # type: ignore[attr-defined]
            raise InputError(f"The import folder holds no archives. Put some in {folder}, and reload this page.")
        # A ticked file wins over "All files", which is ticked from the start.
        if not (names := request.local_files or (offered if request.all_local_files else ())):
            raise refusal_at("local_files", "Tick some files, or take all of them.")
        return replace(request, sources=[Source(str((folder / name).resolve())) for name in names])


class FilesPlan(Plan):
    def __init__(self, request: FilesRequest, asking: Asking, format: str = "") -> None:
        self.request, self.asking, self.dataset = request, asking, asking.find_dataset()
        if self.dataset.pk and self.dataset.synthetic != request.synthetic:
            raise InputError(f"{self.dataset} is the synthetic demo. Give real files a dataset of their own.")
        with at_field("local_files"):
            self.format = format or _common_format(request.sources, self.dataset)

    def cost(self) -> list[str]:
        count, unless = len(self.request.sources), ", if they are new to the dataset or have changed"
        return [f"{counted(count, 'file')} will be read{unless * bool(self.dataset.pk)}. No archive is downloaded."]

    def announcement(self) -> list[str]:
        return []

    def fetch(self) -> None:
        request, notify = self.request, self.asking.notify
        self._detector = choose_detector(self.dataset, request.detector, self.format, notify)
        self._changed = changed_urls(self.dataset if self.dataset.pk else None, request.sources, notify)

    def needs_consent(self, dataset: Dataset) -> bool:
        return not all(source.location.startswith(COMMON_CRAWL) for source in self.request.sources)

    def queue(self, dataset: Dataset) -> None:
        if self.format:
            dataset.adopt_format(self.format)
        dataset.update(synthetic=self.request.synthetic, **self._detector)
        queue_sources(dataset, self.request.sources, self.asking.notify, self._changed)


def _common_format(sources: Iterable[Source], dataset: Dataset) -> str:
    """Look into local files now: left to the workers, a race would decide which of two formats is kept."""
    examples: dict[str, str] = {}
    for source in sources:
        if format := _format_of(source):
            examples.setdefault(format, source.name)
    if len(examples) > 1:
        raise InputError(
            f"{examples[Dataset.Format.WAT]} is a WAT file and {examples[Dataset.Format.FULL]} holds full pages, "
            "but a dataset takes only one of the two kinds."
        )
    for format, example in examples.items():
        try:
            dataset.check_format(format)
        except InputError as error:
            raise InputError(f"{example} does not fit: {error}") from None
    return next(iter(examples), "")


def _format_of(source: Source) -> str | None:
    if not source.is_local:
        return Dataset.Format.WAT if source.name.endswith((".wat", ".wat.gz", ".wat.zst")) else None
    try:
        status = Path(source.location).stat()
        return _local_format(source.location, (status.st_size, status.st_ctime_ns))
    except (UnusableFileError, InputError, OSError):
        return None  # its worker will record the reason


@lru_cache(maxsize=2**17)
def _local_format(location: str, stamp: object) -> str | None:
    """The admin's form asks again at every change, so the answer is kept while the stamp holds."""
    with closing(Source(location).chunks()) as chunks:
        return Archive(islice(chunks, 8)).kind  # some packings give no record until their end
