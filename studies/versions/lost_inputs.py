"""A restored backup can name stored files that were deleted while it was being taken."""

from ingest import storage
from ingest.datasets.shards import read_again
from ingest.errors import InputError
from ingest.jobs.model import FINISHED
from ingest.kinds.registry import holdings_of
from ingest.models import Dataset
from ingest.recipes.relations import RANKS
from studies.builds.recipe import Recipe

WAITING = "waiting for files to be read again, since their page tables are missing from storage"


def are_inputs_stored(dataset: Dataset, recipe: Recipe, has_waited: bool) -> bool:
    """False while lost page tables are being made again. What cannot be made again is an error."""
    if storage.missing(recipe.directory_files):
        raise InputError(f"The directory of {dataset} is missing from storage. Restore it, or remove the directory.")
    if storage.missing(recipe.tables.get(RANKS, [])):
        advice = f"`crawl-atlas import_ranks {dataset} --release {recipe.provenance.ranks}` fetches them again."
        raise InputError(f"The ranks of {dataset} are missing from storage. {advice}")
    files = [*(table.file for table in recipe.page_tables), *(file for some in recipe.tables.values() for file in some)]
    if not (lost := set(storage.missing(files))):
        return True
    holdings_of(dataset).recover(sorted(lost))
    shards = [shard for shard in dataset.shards.filter(state__in=FINISHED).defer("marks") if shard.page_table in lost]
    repeats = dataset.shards.filter(is_repeat=True)
    if not has_waited:
        read_again(shards)
    elif shards and not repeats.active().exists():
        failure = repeats.filter(location=shards[0].location).first()
        raise InputError(
            f"The page table of {shards[0].source} is missing from storage, and could not be made again"
            f"{f': {failure.reason or failure.state}' if failure else ''}".removesuffix(".")
            + ". Restore it, or remove the file from the dataset."
        )
    return False
