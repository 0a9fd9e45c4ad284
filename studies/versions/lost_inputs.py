"""A restored backup can name stored files that were deleted while it was being taken."""

from ingest import storage
from ingest.datasets.shards import read_again
from ingest.errors import InputError
from ingest.jobs.model import FINISHED
from ingest.models import Dataset, Slice
from studies.builds.recipe import Recipe

WAITING = "waiting for files to be read again, since their page tables are missing from storage"


def are_inputs_stored(dataset: Dataset, recipe: Recipe, has_waited: bool) -> bool:
    """False while lost page tables are being made again. What cannot be made again is an error."""
    if recipe.imported_pairs and storage.missing([recipe.imported_pairs]):
        raise InputError(f"The pairs of {dataset} are missing from storage. Import them again.")
    if storage.missing(recipe.directory_files):
        raise InputError(f"The directory of {dataset} is missing from storage. Restore it, or remove the directory.")
    if recipe.parent_hosts and storage.missing([recipe.parent_hosts, *(one.file for one in recipe.page_tables)]):
        Slice.objects.filter(dataset=dataset).update(parent_version=None)
        raise InputError(f"Files of {dataset} are missing from storage. Restore them, or cut it again.")
    if graph := recipe.web_graph:
        _check_graph(dataset, storage.missing([*graph.vertex_tables, *graph.edge_tables]))
    if not (lost := set(storage.missing([table.file for table in recipe.page_tables]))):
        return True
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


def _check_graph(dataset: Dataset, lost: list[str]) -> None:
    if lost:
        dataset.shards.filter(page_table__in=lost).update(page_table="")
        dataset.revise()  # which queues them, and then another build
        raise InputError(f"Parts of {dataset} are missing from storage, and are being downloaded again.")
