"""The demo datasets that the first start fills."""

import time

from django.db import connection

from ingest.kinds.files.request import FilesRequest
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from ingest.sources.demo.crawl import EARLIER_YEARS, YEAR
from ingest.sources.source import Source
from studies.graph.scaling.requests import request_run
from studies.models import WITHDRAWN, BuildCounter, ScalingRun
from studies.versions.access import open_build
from studies.versions.changes import asking_for, reread, submit

NAME = "demo"
NAMES = {NAME: YEAR} | {f"{NAME}-{year}": year for year in EARLIER_YEARS}


def create_demo(name: str = NAME) -> None:
    """Once only: a demo that was deleted stays deleted."""
    if not (Dataset.objects.filter(name=name).exists() or BuildCounter.objects.filter(pk=name).exists()):
        request = FilesRequest(Source.of_demo(NAMES[name]), detector=Dataset.Detector.CLD2, synthetic=True)
        submit(request, asking_for(name, public=True))


def complete_demo() -> None:
    """Its study and its earlier years wait for its index, so that the first chart does not wait for them."""
    demo = Dataset.objects.filter(name=NAME, synthetic=True)
    unfit = [one.pk for one in demo if Action.REREAD in kind_of(one).refusals]  # as a pack of it is
    demo = demo.exclude(pk__in=unfit)
    while demo.exclude(builds__state=WITHDRAWN).exclude(pk__in=ScalingRun.objects.values("build__dataset")).exists():
        build = open_build(NAME, sees_private=True)
        if build.version:
            request_run(build, {"repeats": "3"})
        time.sleep(1)
    if dataset := demo.first():
        reread(dataset)  # one that an older version read has no dates
        for name in NAMES:
            create_demo(name)
    connection.close()
