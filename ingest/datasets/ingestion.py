"""Creating and extending datasets. Workers find the new shards through the sweep."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

import msgspec
from django.conf import settings

from ingest.commoncrawl.catalogue import Catalogue
from ingest.commoncrawl.columnar_index import attach_crawl_directory, complete_directory
from ingest.commoncrawl.file_samples import CrawlSample
from ingest.commoncrawl.site_samples import SitePlan, check_extends
from ingest.commoncrawl.web_graphs import GraphPlan, has_other_parts
from ingest.datasets.changed_files import changed_urls
from ingest.datasets.language_model import find_model, store_model
from ingest.datasets.shards import queue_sources, read_again
from ingest.errors import InputError
from ingest.formats.archives.record import UnusableFileError
from ingest.formats.readers.archive import Archive
from ingest.jobs.model import State
from ingest.models import Dataset, SiteChoice
from ingest.models.opening import Guard, check_consent, opening_dataset
from ingest.network.servers import COMMON_CRAWL
from ingest.sources.source import Source


@dataclass(frozen=True)
class Ingestion:
    name: str
    detector: str | None = None
    public: bool = False
    notify: Callable[[str], object] = print
    guard: Guard | None = None

    def add_files(self, sources: Sequence[Source], synthetic: bool = False) -> Dataset:
        return self._add(sources, _common_kind(sources), synthetic=synthetic)

    def add_sample(self, sample: CrawlSample) -> Dataset:
        sources = [Source.in_common_crawl(path) for path in sample.paths]
        return self._add(sources, sample.kind, crawl=sample.crawl, seed=sample.seed, crawl_files=sample.crawl_files)

    def add_graph(self, plan: GraphPlan, catalogue: Catalogue) -> Dataset:
        with opening_dataset(self.name, Dataset.Kind.GRAPH, self.public, self.guard) as dataset:
            if (dataset.release or {}).get("id") not in (None, plan.release.id):  # someone was quicker
                raise InputError(f"{self.name} holds another web graph.")
            dataset.update(release=msgspec.to_builtins(plan.release))
            if has_other_parts(dataset, plan.paths):
                dataset.shards.exclude(source__in=plan.paths).delete()
                dataset.revise(may_have_spare_tables=True)
            queue_sources(dataset, map(Source.in_common_crawl, plan.paths), _unsaid)
            if plan.directory_crawl:
                attach_crawl_directory(dataset, catalogue, plan.directory_crawl, _unsaid)
            dataset.resume()
        return dataset

    def add_sites(self, plan: SitePlan, catalogue: Catalogue) -> Dataset:
        detector = self._choose_detector(Dataset.objects.filter(name=self.name).first(), Dataset.Kind.FULL)
        wanted = {
            "location": plan.index_location,
            "criteria": msgspec.to_builtins(plan.criteria),
            "sites": plan.sites,
            "pages_per_site": plan.pages_per_site,
        }
        with opening_dataset(self.name, Dataset.Kind.FULL, self.public, self.guard, Dataset.MadeOf.SITES) as dataset:
            choice, _ = SiteChoice.objects.get_or_create(dataset=dataset, defaults=wanted)
            if not set(plan.criteria.domains) <= set(choice.criteria["domains"]):
                check_consent(dataset, self.public)
            if dataset.sites.exists():  # someone may have been quicker
                check_extends(plan, choice)
            dataset.update(crawl=plan.crawl, seed=plan.seed, **detector)
            if choice.state != State.DONE or any(getattr(choice, name) != value for name, value in wanted.items()):
                if plan.needs_directory and not (dataset.directory and complete_directory(plan.crawl)):
                    if dataset.directory:
                        self.notify(f"The directory of {plan.crawl} will take the place of {dataset.directory}.")
                    attach_crawl_directory(dataset, catalogue, plan.crawl, _unsaid)
                SiteChoice.objects.filter(pk=choice.pk).update(**wanted, has_asked_for_directory=plan.needs_directory)
                dataset.preparation.restart()
            dataset.retry_failed()
            read_again(choice.batches_with_gaps().order_by("source"))
            dataset.resume()
        return dataset

    def _add(self, sources: Sequence[Source], kind: str | None, synthetic: bool = False, **origin: object) -> Dataset:
        existing = Dataset.objects.filter(name=self.name).first()
        if existing and existing.is_web_graph:
            raise InputError(
                f"{self.name} holds a web graph, and takes no other files. `--webgraph latest` resumes it."
            )
        if existing and existing.kind == Dataset.Kind.PAIRS:
            existing.check_kind(kind or Dataset.Kind.FULL)
        if existing and existing.synthetic != synthetic:
            raise InputError(f"{self.name} is the synthetic demo. Give real files a dataset of their own.")
        detector = self._choose_detector(existing, kind)
        changed = changed_urls(existing, sources, self.notify)  # which asks servers, and so must hold no lock
        with opening_dataset(self.name, kind, self.public, self.guard, Dataset.MadeOf.FILES) as dataset:
            if not all(source.location.startswith(COMMON_CRAWL) for source in sources):
                check_consent(dataset, self.public)
            dataset.update(synthetic=synthetic, **detector, **origin)
            queue_sources(dataset, sources, self.notify, changed)
            dataset.resume()
        return dataset

    def _choose_detector(self, existing: Dataset | None, kind: str | None) -> dict[str, str]:
        if existing and existing.detector:
            if self.detector not in (None, existing.detector):
                raise InputError(f"{self.name} uses {existing.detector}, and keeps it for all its shards.")
            return {}
        if (kind or (existing and existing.kind)) == Dataset.Kind.WAT:
            return {}
        if self.detector != Dataset.Detector.CLD2:
            try:
                store_model(model := find_model())
                return {"detector": Dataset.Detector.FASTTEXT, "model_digest": model.digest}
            except InputError as error:
                if self.detector or settings.ATLAS_LANGUAGE_MODEL:
                    raise InputError(f"The language model is not available: {error}") from None
                self.notify(f"{error} {self.name} will use the CLD2 detector instead of fastText.")
        return {"detector": Dataset.Detector.CLD2}


def _unsaid(_: str) -> None:
    """The plan has said it already."""


def _common_kind(sources: Iterable[Source]) -> str | None:
    """Look into local files now: left to the workers, a race would decide which of two kinds is kept."""
    examples: dict[str, str] = {}
    for source in sources:
        if kind := _kind_of(source):
            examples.setdefault(kind, source.name)
    if len(examples) > 1:
        raise InputError(
            f"{examples[Dataset.Kind.WAT]} is a WAT file and {examples[Dataset.Kind.FULL]} holds full pages, "
            "but a dataset takes only one of the two kinds."
        )
    return next(iter(examples), None)


def _kind_of(source: Source) -> str | None:
    if not source.is_local:
        return Dataset.Kind.WAT if source.name.endswith((".wat", ".wat.gz", ".wat.zst")) else None
    try:
        with closing(source.chunks()) as chunks:
            return Archive(islice(chunks, 8)).kind  # some packings give no record until their end
    except (UnusableFileError, InputError):
        return None  # its worker will record the reason
