"""How a dataset's work stands, in a word or two."""

from ingest.datasets.progress import Progress
from ingest.jobs.model import State
from ingest.models import Dataset
from ingest.models.shards import UNREAD
from studies.models import Build
from studies.tables.formatting import counted


def describe_outcome(dataset: Dataset, progress: Progress, build: Build | None, *, is_busy: bool) -> str:
    if progress.active:
        return "Paused." if dataset.paused else "Reading."
    if is_busy:
        return "Working."
    if dataset.preparation.exclude(state=State.DONE).exists():
        return "Stopped."
    if dataset.next_directory:
        return "The directory is incomplete."
    if dataset.is_web_graph and not (build and build.number and build.revision == dataset.revision):
        return "Not counted."
    return _of_files(dataset, progress) or (
        "The index could not be built." if build and not build.number else "Finished."
    )


def _of_files(dataset: Dataset, progress: Progress) -> str:
    """Empty if every one was read whole."""
    nouns = ("batch", "batches") if dataset.is_of_chosen_sites else ("file", "files")
    faults = [f"{count:,} {state}" for state in (*UNREAD, State.DAMAGED) if (count := progress.shards[state])]
    if not faults:
        return ""
    word = "Cancelled" if progress.shards[State.CANCELLED] else "Incomplete" if progress.read else "Failed"
    return f"{word}: of {counted(progress.total, *nouns)}, {', '.join(faults)}."
