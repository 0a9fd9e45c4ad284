"""The demo dataset that the first start fills."""

import time

from django.db import connection

from ingest.datasets.ingestion import Ingestion
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_study
from studies.index.versions import open_index
from studies.models import BuildCounter, Study

NAME = "demo"


def create_demo() -> None:
    """Once only: a demo that was deleted stays deleted."""
    if not (Dataset.objects.filter(name=NAME).exists() or BuildCounter.objects.filter(pk=NAME).exists()):
        Ingestion(NAME, Dataset.Detector.CLD2, public=True).add_files(Source.of_demo(), synthetic=True)


def study_demo_when_indexed() -> None:
    unstudied = Dataset.objects.filter(name=NAME, synthetic=True).exclude(pk__in=Study.objects.values("build__dataset"))
    while unstudied.exists():
        index = open_index(NAME, sees_private=True)
        if index.version:
            request_study(index, {"repeats": "3"})
        time.sleep(1)
    connection.close()
