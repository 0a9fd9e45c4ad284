"""Where a dataset's data is from, as far as its shards and its row tell."""

import re

from ingest.models import Dataset
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.origin import Provenance

RECORDED = "Common Crawl's CLD2"  # the detector of languages that came with the data

# How the name of one of Common Crawl's files starts. Those of the ARC crawls do not hold their crawl's id.
_IN_A_CRAWL = re.compile(r"(?:\w+://[^/]+/)?(?:crawl-data/([^/]+)|(crawl-001|crawl-002|parse-output))/")
_ARC_CRAWLS = {"crawl-001": "CC-MAIN-2008-2009", "crawl-002": "CC-MAIN-2009-2010", "parse-output": "CC-MAIN-2012"}


def usual_inputs(dataset: Dataset, shards: list[ShardEntry], without_pages: str) -> Inputs:
    """`without_pages` names its kind if that has none."""
    names, directory = [shard.source for shard in shards if shard.page_table], dataset.directory
    is_wat = dataset.format == Dataset.Format.WAT
    reads_text = not (is_wat or without_pages)
    provenance = Provenance(
        kind=without_pages or dataset.format or Dataset.Format.FULL,
        source=describe_files(dataset, names),
        crawl=dataset.crawl or None,
        seed=dataset.seed,
        files=len(names),
        detector=dataset.get_detector_display() if reads_text else RECORDED if is_wat else None,
        model_sha256=(reads_text and dataset.model_digest) or None,
        directory=str(directory) if directory else None,
        suffix_list=", ".join(sorted({one.page_table.suffix_list for one in shards if one.page_table})) or None,
        synthetic=dataset.synthetic,
    )
    key = directory.crawl or str(directory.key) if directory else None
    return Inputs(provenance=provenance, directory_key=key, is_sample=is_sample(dataset, names))


def is_sample(dataset: Dataset, file_names: list[str]) -> bool:
    """Each of Common Crawl's files is a random part of its crawl, by whatever route it came."""
    is_whole_crawl = len(file_names) == dataset.crawl_files
    is_of_a_crawl = any("CC-MAIN-" in name + _crawl_of(name) for name in file_names)
    return dataset.synthetic or (is_of_a_crawl and not is_whole_crawl)


def describe_files(dataset: Dataset, file_names: list[str]) -> str:
    if dataset.synthetic:
        return "a synthetic crawl, not real data"
    crawls = list(map(_crawl_of, file_names))
    if not any(crawls):
        return "web archive files"
    named = ", ".join(["Common Crawl", *sorted(set(crawls) - {""})])
    return named if all(crawls) else f"{named} and other archive files"


def _crawl_of(file_name: str) -> str:
    """Empty for any other file, which has only its last part for a name."""
    return found[1] or _ARC_CRAWLS[found[2]] if (found := _IN_A_CRAWL.match(file_name)) else ""
