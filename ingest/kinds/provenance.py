"""Where a dataset's data is from, as far as its shards and its row tell."""

from ingest.models import Dataset
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.origin import Provenance

RECORDED = "Common Crawl's CLD2"  # the detector of languages that came with the data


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
    return dataset.synthetic or (any("CC-MAIN-" in name for name in file_names) and not is_whole_crawl)


def describe_files(dataset: Dataset, file_names: list[str]) -> str:
    if dataset.synthetic:
        return "a synthetic crawl, not real data"
    paths = [name.split("/") for name in file_names]
    crawls = [path[1] if path[0] == "crawl-data" and len(path) > 2 else "" for path in paths]
    if not any(crawls):
        return "web archive files"
    named = ", ".join(["Common Crawl", *sorted(set(crawls) - {""})])
    return named if all(crawls) else f"{named} and other archive files"
