"""A sample of a Common Crawl crawl: its files, what it will cost and what it cannot answer."""

from dataclasses import dataclass

from ingest.commoncrawl.catalogue import Catalogue, draw_sample, is_arc_crawl
from ingest.errors import InputError
from ingest.models import Dataset

MAX_SEED = 10**15

_FIRST_CRAWL_WITH_LANGUAGES = "CC-MAIN-2018-34"

# Means for one file, from Common Crawl's announcements: the first crawl each row is used for,
# then megabytes of WARC, megabytes of WAT, and pages.
_FILE_MEANS = [
    ("CC-MAIN-2026", 1000, 265, 20_000),
    ("CC-MAIN-2022", 1140, 265, 33_000),
    ("CC-MAIN-2018", 940, 360, 50_000),
    ("CC-MAIN-2013", 1050, 375, 57_000),
    ("", 76, 0, 4_500),
]


@dataclass(frozen=True)
class CrawlSample:
    crawl: str
    kind: str
    seed: int
    paths: list[str]
    crawl_files: int

    @property
    def expected_bytes(self) -> int:
        warc_megabytes, wat_megabytes, _ = self._means
        return len(self.paths) * (wat_megabytes if self.kind == Dataset.Kind.WAT else warc_megabytes) * 10**6

    @property
    def expected_pages(self) -> int:
        return len(self.paths) * self._means[2]

    @property
    def cannot_answer(self) -> list[str]:
        if self.kind != Dataset.Kind.WAT:
            return []
        gaps = ["scripts that are written into a page", "the checksums that pages give for scripts"]
        if self.crawl < _FIRST_CRAWL_WITH_LANGUAGES:
            gaps.append("page languages, which Common Crawl records from August 2018")
        return gaps

    @property
    def _means(self) -> tuple[int, int, int]:
        return next(row[1:] for row in _FILE_MEANS if self.crawl >= row[0])


def plan_sample(
    catalogue: Catalogue, name: str, crawl: str, files: int | None, kind: str | None, seed: int | None
) -> CrawlSample:
    """`files` of None takes them all. An open kind or seed is the dataset's own, if it exists."""
    dataset = Dataset.objects.filter(name=name).first() or Dataset()
    crawl = choose_crawl(catalogue, dataset, crawl)
    kind = kind or dataset.kind or (Dataset.Kind.FULL if is_arc_crawl(crawl) else Dataset.Kind.WAT)
    dataset.check_made_of(Dataset.MadeOf.FILES)
    seed = choose_seed(dataset, crawl, seed)
    dataset.check_kind(kind)
    paths = catalogue.paths(crawl, kind)
    if files is not None and not 1 <= files <= len(paths):
        raise InputError(f"{crawl} has {len(paths):,} {kind} files, so choose from 1 to {len(paths):,}.")
    return CrawlSample(crawl, kind, seed, draw_sample(paths, files or len(paths), seed), len(paths))


def choose_crawl(catalogue: Catalogue, dataset: Dataset, asked: str) -> str:
    """For a dataset, "latest" keeps the meaning it had, so that the same command resumes after a new crawl appears."""
    return catalogue.crawl_id((asked.lower() == "latest" and dataset.crawl) or asked)


def choose_seed(dataset: Dataset, crawl: str, seed: int | None) -> int:
    seed = (dataset.seed or 0) if seed is None else seed
    if abs(seed) > MAX_SEED:
        raise InputError(f"A seed can be at most {MAX_SEED:,}.")
    if dataset.crawl and (dataset.crawl, dataset.seed) != (crawl, seed):
        raise InputError(
            f"{dataset} samples {dataset.crawl} with seed {dataset.seed}. Another crawl or seed needs another name."
        )
    return seed
