"""Giving datasets ranks."""

import json

from django.test import override_settings

from studies.versions import changes
from tests.support.domain_graphs import publish_ranks
from tests.support.in_process import work_on
from tests.support.services import serving_common_crawl


def add_ranks(dataset, release="latest", notify=print):
    return changes.add_ranks(dataset, release, changes.asking_for(dataset.name, notify=notify))


def rank(dataset, release="latest"):
    add_ranks(dataset, release)
    return work_on(dataset)


def rank_for_good(dataset, best):
    """For a dataset that outlives a test, so from a release of its own."""
    release = {"id": f"made-up-for-{dataset}", "crawls": ["CC-MAIN-2025-21", "CC-MAIN-2025-26", "CC-MAIN-2025-30"]}
    with serving_common_crawl() as (server, settings), override_settings(**settings):
        server.files["graphinfo.json"] = json.dumps(
            [release | {"stats": {"domain": {"nodes": 9000, "arcs": 80_000}}}]
        ).encode()
        publish_ranks(server, best, release=release["id"])
        return rank(dataset)
