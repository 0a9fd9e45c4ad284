"""The labelled pages, and their division by domain into those to learn from and those to measure on."""

import csv
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from ingest.formats.archives.records import read_records
from ingest.formats.language.codes import UNKNOWN
from ingest.formats.page import Page
from ingest.formats.page_table import SCHEMA
from ingest.formats.readers.full_pages import PageReader
from studies.site_types.features import COLUMNS

FOLDS = 5

WCXB, OTHER_LANGUAGES, ENGLISH = SOURCES = ("WCXB", "Drawn, other languages", "Drawn, English")
# Pages in other languages that the model took for no publication, with as many others. They set the foreign margins.
RARER_TYPES = "Drawn for the rarer types"

_DRAWS = {
    OTHER_LANGUAGES: "drawn-other-languages.csv",
    ENGLISH: "drawn-english.csv",
    RARER_TYPES: "drawn-rarer-types.csv",
}

_WCXB_TYPES = {
    "article": "publication",
    "listing": "publication",
    "product": "shop",
    "collection": "shop",
    "forum": "forum",
    "documentation": "reference",
    "service": "company",
}


class Example(NamedTuple):
    page: Page
    label: str
    source: str

    @property
    def is_held_out(self) -> bool:
        return self.source in SOURCES and self._lot % 3 == 0

    @property
    def is_for_training(self) -> bool:
        return self.source in SOURCES and not self.is_held_out

    @property
    def fold(self) -> int:
        return self._lot // 3 % FOLDS

    @property
    def _lot(self) -> int:
        return int.from_bytes(hashlib.sha256(self.page.domain.encode()).digest()[:4])

    def as_in_wat(self) -> "Example":
        assert self.page.traits
        return self._replace(page=self.page._replace(traits=self.page.traits._replace(sections=[])))

    def as_in_wat_without_language(self) -> "Example":
        return self._replace(page=self.as_in_wat().page._replace(language=UNKNOWN))


def read_examples(reference_data: Path) -> list[Example]:
    here, wcxb = Path(__file__).parent, reference_data / "site-types"
    labels = {url: (_WCXB_TYPES[label], WCXB) for url, label in _rows(wcxb / "labels.csv")}
    for source, file in _DRAWS.items():
        labels |= {url: (label, source) for url, label in _rows(here / file)}
    archives = [wcxb / "pages.warc.gz", *sorted((reference_data / "web-sample").iterdir())]
    pages = {page.url: page for page in _pages(archives, labels.keys())}
    examples = [Example(pages[url], *labels[url]) for url in sorted(labels)]
    # WCXB calls Wikipedia's pages articles and listings, where our types have a wiki as reference.
    return [one._replace(label="reference") if one.page.domain == "wikipedia.org" else one for one in examples]


def batch_of_pages(examples: Sequence[Example]) -> pa.RecordBatch:
    columns = {name: [getattr(example.page, name) for example in examples] for name in COLUMNS}
    return pa.record_batch(columns, pa.schema([SCHEMA.field(name) for name in COLUMNS]))


def _rows(file: Path) -> list[list[str]]:
    return list(csv.reader(file.read_text(encoding="utf-8").splitlines()))[1:]


def _pages(archives: Iterable[Path], urls: Iterable[str]) -> Iterator[Page]:
    wanted = set(urls)
    records = (record for archive in archives for record in read_records([archive.read_bytes()]))
    with closing(PageReader("cld2", "")) as reader:
        outcomes = reader.read(record for record in records if record.is_capture and record.url in wanted)
        yield from (page for page in outcomes if isinstance(page, Page))
