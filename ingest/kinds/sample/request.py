import argparse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django import forms
from django.template.defaultfilters import filesizeformat

from ingest.commoncrawl.catalogue import draw_sample, is_arc_crawl
from ingest.commoncrawl.costs import assumed_speed, describe_duration, download_seconds
from ingest.declared import declare
from ingest.errors import refusal_at
from ingest.formats.plurals import counted
from ingest.kinds import fields
from ingest.kinds.crawl_series import CrawlRequest
from ingest.kinds.files.request import FilesPlan, FilesRequest
from ingest.kinds.offers import Offer, Question, Wait
from ingest.kinds.requests import Asking, Effort, Option
from ingest.kinds.sample.probes import PROBES
from ingest.models import Dataset
from ingest.models.shards import READ, UNREAD
from ingest.recipes.inputs import ShardEntry
from ingest.sources.source import Source

NAME = "sample"

_FIRST_CRAWL_WITH_LANGUAGES = "CC-MAIN-2018-34"

# Means for one file, from Common Crawl's announcements: the first crawl each row is used for,
# then megabytes of WARC, megabytes of WAT, and pages.
_FILE_MEANS = [
    ("CC-MAIN-2026", 910, 155, 20_000),
    ("CC-MAIN-2025-13", 965, 185, 33_000),
    ("CC-MAIN-2022", 1140, 265, 33_000),
    ("CC-MAIN-2018", 940, 360, 50_000),
    ("CC-MAIN-2013", 1050, 375, 57_000),
    ("", 76, 0, 4_500),
]


def _file_count(text: str) -> int | str:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError("give a number, or 'all'")
    return text if text == "all" else int(text)


@dataclass(frozen=True)
class SampleRequest(CrawlRequest):
    named_by, needs = ("crawl",), ("files",)
    usage = "--crawl needs --files N, or --language, --suffix or --domains, and takes no other sources."
    title, default_name, adds_own_data = "A quick sample", "sample", False
    introduction = "Common Crawl keeps each crawl in many thousands of files. This reads a few of them, at random."
    offer = Offer(
        "Which languages link to which, how the graph of links grows, and which JavaScript sites load, from a few "
        "random files of the latest crawl.",
        [Question.LINKS, Question.GROWTH, Question.SCRIPTS],
        Wait.MINUTES,
        download="About 0.6 GB",
        time="A few minutes",
        command="ingest sample --crawl latest --files 4 --public",
        button="Take a sample",
        place=1,
        finds={"library": "", "owner": ""},
    )
    probes = PROBES
    foremost = ("file_count",)
    prepare_form = staticmethod(fields.offer_crawls)

    file_count: Any = declare(
        None,
        forms.IntegerField(
            label="Files",
            min_value=1,
            initial=4,
            required=False,
            help_text="If you raise this later, the files that were read are kept.",
        ),
        option=Option("--files", "How many files of the crawl, or 'all'.", metavar="N", type=_file_count),
    )
    kind: str = declare(
        "",
        forms.ChoiceField(
            choices=[(Dataset.Format.WAT, "Extracts (WAT files)"), (Dataset.Format.FULL, "Whole pages (WARC files)")],
            initial=Dataset.Format.WAT,
            required=False,
            label="Kind of file",
            help_text="Extracts have each page's links and the addresses of its scripts. Whole pages are several times "
            "larger, and also show the code that is written into a page.",
        ),
        option=fields.FORMAT,
    )
    all_files: bool = declare(False, forms.BooleanField(required=False, label="All files of the crawl"))
    seed: int | None = fields.seed_field("files")
    detector: str = fields.detector_field()

    def plan(self, asking: Asking) -> "SamplePlan":
        return SamplePlan(self, asking)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        held = dataset.shards.filter(is_repeat=False, source__startswith=f"crawl-data/{dataset.crawl}").count()
        return cls(dataset.crawl, held, dataset.format, seed=dataset.seed, detector=dataset.detector)

    @classmethod
    def commands(cls, name: str, values: Mapping[str, Any], files: Sequence[ShardEntry]) -> list[list[str]]:
        added = [file for file in files if not file.source.startswith(f"crawl-data/{values.get('crawl')}")]
        drawing = super().commands(name, {"file_count": len(files) - len(added), **values}, files)
        return drawing + (FilesRequest.commands(name, {}, added) if any(file.state in READ for file in added) else [])

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        held = cls.of(dataset).file_count
        more = {"file_count": min(2 * held, dataset.crawl_files)} if held and dataset.crawl_files else {}
        return {"name": dataset.name, "crawl": dataset.crawl, "kind": dataset.format, "seed": dataset.seed} | more


class SamplePlan(FilesPlan):
    """An open format or seed is the dataset's own, if it exists."""

    def __init__(self, request: SampleRequest, asking: Asking) -> None:
        dataset, takes_all = asking.find_dataset(), request.all_files or request.file_count == "all"
        if not request.crawl:
            raise refusal_at("crawl", "Give a crawl.")
        if request.file_count is None and not takes_all:
            raise refusal_at("file_count", "Give a number of files, or take all of them.")
        kind = request.kind or dataset.format
        self.crawl = crawl = fields.choose_crawl(asking.catalogue, dataset, request.crawl, kind or Dataset.Format.WAT)
        format = kind or (Dataset.Format.FULL if is_arc_crawl(crawl) else Dataset.Format.WAT)
        self.seed = fields.choose_seed(dataset, crawl, request.seed)
        dataset.check_format(format)
        self.crawl_files = total = len(paths := asking.catalogue.paths(crawl, format))
        if not (takes_all or 1 <= request.file_count <= total):
            raise refusal_at("file_count", f"{crawl} has {total:,} {format} files, so choose from 1 to {total:,}.")
        self.paths = draw_sample(paths, total if takes_all else request.file_count, self.seed)
        warc_megabytes, wat_megabytes, self.file_pages = next(row[1:] for row in _FILE_MEANS if crawl >= row[0])
        self.file_bytes = (wat_megabytes if format == Dataset.Format.WAT else warc_megabytes) * 10**6
        sources = [Source.in_common_crawl(path) for path in self.paths]
        super().__init__(FilesRequest(sources, detector=request.detector), asking, format)

    @property
    def cannot_answer(self) -> list[str]:
        if self.format != Dataset.Format.WAT:
            return []
        gaps = ["scripts that are written into a page", "the checksums that pages give for scripts"]
        if self.crawl < _FIRST_CRAWL_WITH_LANGUAGES:
            gaps.append("page languages, which Common Crawl records from August 2018")
        return gaps

    def _held(self) -> set[str]:
        dataset = self.dataset
        return set(dataset.shards.exclude(state__in=UNREAD).values_list("source", flat=True) if dataset.pk else ())

    def effort(self) -> Effort:
        (what, *gaps), size = self.announcement(), len(set(self.paths) - self._held()) * self.file_bytes
        return Effort(
            what, size, download_seconds(size), [f"The time is that of a download at {assumed_speed()}.", *gaps]
        )

    def cost(self) -> list[str]:
        dataset, drawn, total, held = self.dataset, len(self.paths), self.crawl_files, self._held()
        lines = [f"{dataset} has {counted(len(held), 'file')}."] if held else []
        if not (new := len(set(self.paths) - held)):
            advice = " For more, raise the number of files." if drawn < total else ""
            return [*lines, f"That includes these {drawn:,}, so nothing will be downloaded.{advice}"]
        duration = describe_duration(download_seconds(new * self.file_bytes))
        of_them, more = (f", {new:,} of them new", "more ") if held else ("", "")
        lines += [
            f"{drawn:,} of the {counted(total, 'file')} of {self.crawl}{of_them}: a download of about "
            f"{filesizeformat(new * self.file_bytes)}, with about {new * self.file_pages:,} {more}pages.",
            f"At {assumed_speed()} the download takes about {duration}.",
        ]
        gaps = "; ".join(self.cannot_answer)
        return [*lines, f"These files are extracts of pages, which lack: {gaps}."] if gaps else lines

    def announcement(self) -> list[str]:
        drawn, gaps = len(self.paths), "; ".join(self.cannot_answer)
        size = (
            f"{drawn:,} of the {self.crawl_files:,} {self.format} files of {self.crawl}: "
            f"about {filesizeformat(drawn * self.file_bytes)} and {drawn * self.file_pages:,} pages."
        )
        return [size, f"Not in this data: {gaps}."] if gaps else [size]

    def queue(self, dataset: Dataset) -> None:
        dataset.update(made_of=NAME, crawl=self.crawl, seed=self.seed, crawl_files=self.crawl_files)
        super().queue(dataset)
