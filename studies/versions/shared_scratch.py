from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from ingest import storage
from ingest.models import Dataset


@contextmanager
def shared_scratch(dataset: Dataset, build_folder: str) -> Iterator[str]:
    """A folder in storage for what is made on the way to a build. It has the name of the build's folder.

    A dataset has one build at a time, so any other is what a killed worker left, and so is the build that it names.
    """
    parent, builds = f"{dataset.folder}/scratch", PurePosixPath(build_folder).parent
    for name in storage.names_in(parent):
        if not dataset.builds.filter(folder=f"{builds}/{name}").exists():
            storage.remove(f"{builds}/{name}")
        storage.remove(f"{parent}/{name}")
    try:
        yield (folder := f"{parent}/{PurePosixPath(build_folder).name}")
    finally:
        storage.remove(folder)
