"""Many datasets in a moment."""

import os
import shutil
from copy import copy
from uuid import uuid4

from ingest import storage
from ingest.models import Dataset
from studies.models import Build
from studies.versions.access import open_build


def copies_of(source, names, own_files=False, **fields):
    """Each has the source's latest version, and none of its shards."""
    build = open_build(source, sees_private=True)

    def like(row, **changes):
        row = copy(row)
        for field, value in (changes | {"pk": None}).items():
            setattr(row, field, value)
        return row

    def folder_for(dataset):
        if not own_files:
            return build.row.folder
        folder = f"{dataset.folder}/build"
        shutil.copytree(storage.address(build.row.folder), storage.address(folder), copy_function=os.link)
        return folder

    datasets = Dataset.objects.bulk_create(like(build.dataset, name=name, key=uuid4(), **fields) for name in names)
    Build.objects.bulk_create(like(build.row, dataset=dataset, folder=folder_for(dataset)) for dataset in datasets)
    return datasets
