"""How the work of a dataset stands, or of a series, for its page in the admin."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from explorer.fleet.status import why_waiting
from explorer.fleet.work import FINISHED, LABELS, Work, builds_of, held_up, trend_address
from explorer.models import Worker
from ingest.commoncrawl.columnar_index import DirectoryCost
from ingest.jobs.model import State
from ingest.kinds.crawl_series import series_of
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.models import Dataset
from studies.builds.errors import LostFileError, NotInDataError, explaining_outage
from studies.pages.addresses import address
from studies.pages.declaration import all_tabs
from studies.tables.formatting import counted, listed
from studies.versions import current_builds
from studies.versions.access import open_build


def describe_series(datasets: Sequence[Dataset]) -> dict[str, object]:
    members = list(map(Work.of, datasets))
    finished = sum(one.outcome == FINISHED for one in members)
    waiting, is_paused = held_up(members), any(one.paused for one in datasets)
    word = "Paused" if is_paused and waiting else "Working" if waiting else "Incomplete"
    private = [one.name for one in datasets if not one.public]
    controls = {control: label for control, label in LABELS.items() if any(control in one.controls for one in members)}
    controls |= {"publish": "Make public"} if private else {}
    controls |= {"make_private": "Make private"} if len(private) < len(datasets) else {}
    crawls = counted(len(members), "crawl")
    but_some = f", but only staff see {listed(private)}" if private else ""
    return {
        "members": members,
        "newest": datasets[-1],
        "kind": kind_of(datasets[-1]),
        "share": sum(one.share for one in members if not one.has_fallen_short) / len(members),
        "outcome": FINISHED if finished == len(members) else f"{word}: {finished} of {crawls} finished.",
        "is_finished": finished == len(members),
        "is_busy": bool(waiting),
        "obstacle": why_waiting(waiting) if waiting and not is_paused else "",
        "result_url": trend_address(datasets),
        "audience": "staff only" if len(private) == len(datasets) else f"everyone{but_some}",
        "controls": controls,
    }


def describe_progress(dataset: Dataset) -> dict[str, object]:
    kind, work = kind_of(dataset), Work.of(dataset)
    progress, parts, is_busy = work.progress, work.parts, work.is_busy
    return {
        "dataset": dataset,
        "series": series_of(dataset),
        "progress": progress,
        "bar": _bar(work),
        "build": work.build,
        "result_url": _first_chart(dataset) if builds_of(dataset).filter(state=State.DONE).exists() else "",
        "outcome": work.outcome,
        "is_finished": work.outcome == FINISHED,
        "parts": dataset.next_directory and parts,
        "kind": kind,
        "status": kind.status(current_builds),
        "preparation": kind.preparation.first(),
        "withheld": _withheld_versions(dataset),
        "is_busy": is_busy,
        "workers": Worker.alive().count(),
        "obstacle": why_waiting(dataset) if is_busy else "",
        "reasons": work.reasons,
        "controls": work.controls,
        "needs_directory": Action.DROP_DIRECTORY in kind.refusals and not dataset.directory,
        "directory_cost": DirectoryCost(),
    }


def _bar(work: Work) -> dict[str, float]:
    """None that is full stands over a failure, such as that of a site in a batch that was read."""
    read, total = work.progress.read + work.parts["done"], work.progress.total + work.parts["total"]
    return {} if work.has_fallen_short and read == total else {"value": read, "max": total}


def _withheld_versions(dataset: Dataset) -> list[int | None]:
    withheld = dataset.builds.filter(dataset__public=True, withheld=True, state=State.DONE, provisional=False)
    return list(withheld.order_by("number").values_list("number", flat=True))


def _first_chart(dataset: Dataset) -> str:
    """The address of a page that has something to draw, or else of the overview, which says why none has."""
    build, route = open_build(dataset.name, sees_private=True), "dataset"
    with suppress(NotInDataError, LostFileError), explaining_outage():
        wanted = (tab.route for tab in all_tabs() if tab.is_wanted(build))
        route = next(chain(wanted, (tab.route for tab in all_tabs() if tab.has_chart(build))), route)
    return address(build, route)
