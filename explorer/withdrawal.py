"""Withdrawing a version, for the command and the admin alike."""

from explorer.exports.large_files import remove_exports_of
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from studies.tables.formatting import counted, listed, sentences
from studies.versions.access import open_build
from studies.versions.publishing import withdraw
from studies.versions.schedule import current_build


def withdraw_version(dataset: Dataset, version: int) -> str:
    """Returns what became of it, and where its pages may still be."""
    studies = withdraw(dataset, version)
    remove_exports_of(dataset)
    with_studies = f", with {counted(studies, 'study', 'studies')}" if studies else ""
    slices = [row.dataset.name for row in dataset.slices.order_by("dataset__name")]
    return sentences(
        f"Withdrew version {version} of {dataset}{with_studies}.",
        _describe_what_is_left(dataset) if (build := current_build(dataset)) and build.number == version else "",
        f"Versions of {listed(slices)} may hold pages that were cut from it." if slices else "",
    )


def _describe_what_is_left(dataset: Dataset) -> str:
    shown = open_build(dataset.name, sees_private=not dataset.public).version
    held = "It still holds the data of the withdrawn one, so its next version will too, unless you remove some first."
    opening = f"{dataset} now {f'opens on version {shown}' if shown else 'has no version to show'}."
    return opening if Action.REINDEX in kind_of(dataset).refusals else f"{opening} {held}"
