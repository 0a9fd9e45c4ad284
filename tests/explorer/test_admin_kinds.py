"""For every kind alike: the cost comes first, Cancel stops it, and a failure has a reason and a way on."""

import gzip
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from explorer.fleet.celery_app import JOB_KINDS
from explorer.management.watching import wait_for_directory
from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.kinds.census.request import CensusRequest
from ingest.kinds.domain_graph.request import DomainGraphRequest
from ingest.kinds.registry import FOLDERS, all_kinds
from ingest.kinds.sites.drawing import choose_sites
from ingest.models import Dataset, DirectoryPart, Shard, SiteChoice, StoredBlockList
from ingest.sources.source import Source
from studies.versions import changes, job
from tests.ingest.test_web_graphs import EDGES, GRAPH
from tests.support.archives import response
from tests.support.cdx import INDEXES, add_sites, publish_crawl, small_web
from tests.support.chosen_sites import GERMAN_SITES
from tests.support.domain_graphs import NEWEST, domain_path, list_releases, publish_domain_graph
from tests.support.in_process import add_files, ask, build_of, import_pairs, ingest, work_on, write_files
from tests.support.packs import pack_of
from tests.support.pages import text_of
from tests.support.stand_in import refuse
from tests.support.statistics import random_statistics
from tests.support.web_graphs import CRAWL, CRAWLS, add_graph, publish_graph, publish_index

pytestmark = pytest.mark.usefixtures("own_directory")

DATASETS = "/admin/ingest/dataset/"
PAGE = response("<a href=//linked.org>a</a>", "https://site.org/")


class Way(NamedTuple):
    form: dict[str, object]
    cost: str  # words of its estimate
    needed: str = ""  # the end of the name of a file that its workers read


# A kind that is added needs a line here.
WAYS = {
    "graph": Way({"release": "latest"}, "It downloads 5 of its 5 files", EDGES),
    "domain_graph": Way({"release": "latest"}, "It downloads three files", domain_path(NEWEST, "edges")),
    "census": Way({"crawl": CRAWL}, "two columns of 2 index files", "00001.zstd.parquet"),
    "sites": Way({"crawl": CRAWL, "language": "German", "sites": 2}, "about 8 requests", "00001.zstd.parquet"),
    "sample": Way({"crawl": CRAWL, "kind": "warc", "file_count": 1}, "a download of about", "/drawn.warc"),
    "files": Way({"local_files": ["own.warc"]}, "1 file will be read", "own.warc"),
    "slice": Way({"suffix": "org"}, "Nothing is downloaded"),
    "pairs": Way({}, "20 kB"),
    "statistics": Way({}, "will be downloaded"),
    "pack": Way({"local_file": "a.atlas"}, "a.atlas will be checked"),
}


class Page:
    """A dataset's page in the admin. Only a button that it shows can be pressed."""

    def __init__(self, staff, name):
        self.staff, self.name = staff, name
        self.url = f"{DATASETS}{self.dataset.pk}"

    @property
    def dataset(self):
        return Dataset.objects.get(name=self.name)

    def said(self, part="#progress"):
        return text_of(self.staff.get(f"{self.url}/change/"), part)

    @property
    def outcome(self):
        return self.said(".atlas-summary p").partition(" Open the result")[0]

    @property
    def buttons(self):
        found = LexborHTMLParser(self.staff.get(f"{self.url}/change/").text).css("#controls button")
        return {button.text(): button.attributes["value"] for button in found}

    def press(self, label):
        answer = self.staff.post(f"{self.url}/control/", {"control": self.buttons[label]}, follow=True)
        assert not LexborHTMLParser(answer.text).css(".messagelist .error"), text_of(answer, ".messagelist")

    def work(self, *models):
        for _ in range(2):  # a directory's arrival can queue more
            work_on(self.dataset, *[models] * bool(models))


def active_jobs():
    return {(kind.model, row.pk) for kind in JOB_KINDS for row in kind.model.objects.active()}


def hidden_fields(answer):
    found = LexborHTMLParser(answer.text).css("#estimate input")
    return {field.attributes["name"]: field.attributes["value"] or "" for field in found}


def publish_for(kind, stand_in, configure, name, folder):
    """Returns any more fields of its form."""
    configure(ATLAS_IMPORT_FOLDER=folder, ATLAS_STATISTICS_URL=f"{stand_in.url}/languages.csv")
    files = write_files(folder, {"own.warc": PAGE, "pairs.csv": b"de,en,3"})
    publish_crawl(stand_in, small_web())
    stand_in.publish({"drawn.warc": PAGE}, crawl=CRAWL)
    stand_in.files["languages.csv"] = random_statistics()[0].encode()
    if kind == "graph":
        publish_graph(stand_in, GRAPH)
    if kind == "domain_graph":
        publish_domain_graph(stand_in, ["a.com", "b.com"], [("b.com", "a.com")])
        list_releases(stand_in)
    if kind in ("slice", "pack"):
        ingest(f"{name}-parent", files[:1], "cld2")
        write_files(folder, {"a.atlas": pack_of(f"{name}-parent", pages=True)} if kind == "pack" else {})
    return {"name": name, "parent": f"{name}-parent", "detector": "cld2"}


def failing_count(*_):
    raise InputError("The counting found no room.")


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "kind"), list(zip(FOLDERS, all_kinds().values(), strict=True)), ids=FOLDERS)
def test_from_its_cost_to_its_finish(staff, stand_in, configure, name, tmp_path, monkeypatch, folder, kind):
    way = WAYS[kind.name]
    form = way.form | publish_for(kind.name, stand_in, configure, name, tmp_path)
    others_jobs = active_jobs()
    if kind.request.title:
        url = f"{DATASETS}add-{folder.replace('_', '-')}/"
        asked = staff.post(url, form | {"costs_shown": ""})
        assert re.search(f"press Start again.*{way.cost}", text_of(asked, "#estimate"))
        assert not Dataset.objects.filter(name=name).exists()
        assert staff.post(url, form | hidden_fields(asked)).status_code == 302
    else:  # its one button has its cost beside it
        assert way.cost in text_of(staff.get("/admin/"), ".offers")
        import_pairs(name, Source(str(tmp_path / "pairs.csv")), public=False, patience=1)
    page, way_on = Page(staff, name), "Retry"
    if page.outcome == "Finished.":  # it came counted
        page.press(way_on := "Reindex")

    page.press("Cancel")
    stand_in.requests.clear()
    assert active_jobs() <= others_jobs
    versions = page.dataset.builds.filter(state="done").count()
    page.work()
    assert (stand_in.requests, page.dataset.builds.filter(state="done").count()) == ([], versions)
    assert re.match("Cancelled|Stopped|The counting was cancelled|The directory is incomplete", page.outcome)
    assert "Cancel" not in page.buttons

    if way.needed:
        page.press(way_on)
        for path in (path for path in stand_in.files if path.endswith(way.needed)):
            stand_in.faults[path] = [refuse(404)] * 9
        (tmp_path / "own.warc").unlink()
        page.work()
        assert re.match("Failed|Incomplete|Stopped|The directory is incomplete", page.outcome)
        assert re.search(rf"{Path(way.needed).name} (was not found on the server|does not exist)", page.said())
        stand_in.faults.clear()
        write_files(tmp_path, {"own.warc": PAGE})

    with monkeypatch.context() as patch:
        patch.setattr(job, "_on_duckdb", failing_count)
        page.press(way_on)
        page.work()
    assert (page.outcome, "The counting found no room." in page.said()) == ("The index could not be built.", True)

    page.press(way_on)
    page.work()
    assert (page.outcome, {"Retry", "Cancel"} & page.buttons.keys()) == ("Finished.", set())
    assert (build_of(name).version, page.dataset.shards.exclude(state="done").count()) == (versions + 1, 0)


def test_a_cost_counts_as_shown_only_for_what_is_then_asked(staff, places, name):
    url, form = f"{DATASETS}add-sites/", {"name": "other", "crawl": CRAWL, "pages_per_site": 3, "seed": 0}
    typed = form | {"name": name, "language": "German"}
    for earlier in (staff.get(url), staff.post(url, form | {"suffix": "de", "preview": "1"})):
        assert "press Start again" in text_of(staff.post(url, typed | hidden_fields(earlier)), "#estimate")
    shown = hidden_fields(staff.post(url, form | {"language": "German", "preview": "1"}))
    assert "press Start again" in text_of(staff.post(url, typed | shown | {"sites": 5000}), "#estimate")
    other = work_on(add_sites(f"{name}-2", language="de", sites=1), [DirectoryPart])  # so the estimate moves
    assert other.directory
    assert staff.post(url, typed | shown).status_code == 302


@pytest.mark.parametrize(
    ("gone", "words"),
    [
        (f"{INDEXES}/cdx-00000.gz", r"No page could be fetched of \d+ of 5 sites\. site0\.de and \d+ more"),
        ("CC-MAIN-00001.warc.gz", r"Some pages could not be fetched of \d+ of 5 sites\. site\d\.de and \d+ more"),
    ],
    ids=["blocks", "records"],
)
def test_sites_that_the_server_lacks_are_not_finished_and_can_be_retried(staff, stand_in, places, name, gone, words):
    lacked = {path: stand_in.files.pop(path) for path in list(stand_in.files) if path.endswith(gone)}
    add_sites(name, domains=GERMAN_SITES[:5], pages_per_site=5, detector="cld2")
    (page := Page(staff, name)).work()
    assert page.outcome == "Incomplete."
    assert re.search(rf"{words}: \S*{gone} was not found on the server \(404\)", page.said())
    assert not re.search("data-onward|<progress", staff.get(f"{page.url}/change/?onward=1").text)
    stand_in.files |= lacked
    page.press("Retry")
    page.work()
    assert (page.outcome, build_of(name).facts["pages"], "fetched" in page.said()) == ("Finished.", 15, False)


@pytest.mark.parametrize("kind", ["graph", "census", "sites", "files"])
def test_a_directory_that_was_stopped_goes_on_with_retry(staff, stand_in, places, name, tmp_path, kind):
    crawl = CRAWLS[0] if kind in ("graph", "files") else CRAWL  # which neither would take by itself
    publish_index(stand_in, GRAPH.votes, CRAWLS[0])
    if kind == "graph":
        publish_graph(stand_in, GRAPH)
    {
        "graph": lambda: add_graph(name, crawl=crawl),
        "census": lambda: ask(name, CensusRequest(crawl)),
        "sites": lambda: add_sites(name, language="de", sites=1, detector="cld2"),
        "files": lambda: add_files(name, write_files(tmp_path, {"own.warc": PAGE}), "cld2"),
    }[kind]()
    page = Page(staff, name)
    if kind == "files":
        staff.post(f"{page.url}/control/", {"control": "directory", "crawl": crawl})
    page.press("Stop the directory")
    page.work()
    assert page.outcome.endswith("The directory is incomplete.")
    assert ("Do without that directory" in page.buttons) == (kind in ("sites", "files"))
    page.press("Retry")
    page.work(DirectoryPart, SiteChoice)
    assert (page.dataset.directory.crawl, page.dataset.lacks_directory) == (crawl, False)
    assert page.outcome in ("Reading.", "Working.")


def test_cancel_stops_a_directory_unless_another_dataset_waits(staff, places, name):
    first, second = (Page(staff, ask(name + ending, CensusRequest(CRAWL)).name) for ending in "ab")
    directory = first.dataset.next_directory
    first.press("Cancel")
    assert directory.parts.active().count() == 2
    with pytest.raises(InputError, match="The directory is incomplete"):  # and its command waits no longer
        wait_for_directory(directory, first.dataset)
    second.press("Cancel")
    assert directory.parts.active().count() == 0
    second.press("Retry")
    second.work(DirectoryPart)
    assert (second.dataset.directory, first.dataset.directory) == (directory, None)


def test_pause_holds_a_directory_unless_another_dataset_waits(staff, places, name):
    first, second = (Page(staff, ask(name + ending, CensusRequest(CRAWL)).name) for ending in "ab")
    parts = first.dataset.next_directory.parts
    assert parts.due().count() == 2
    first.press("Pause")
    assert parts.due().count() == 2
    second.press("Pause")
    assert (parts.due().count(), DirectoryPart.objects.claim(parts.first().pk, "a worker")) == (0, None)
    assert second.outcome == "Paused."
    second.press("Resume")
    second.work(DirectoryPart)
    assert second.dataset.directory.is_complete()


def test_the_bar_of_a_series_leaves_out_a_crawl_that_failed(staff, stand_in, name):
    for crawl in CRAWLS[:2]:
        publish_index(stand_in, GRAPH.votes, crawl)
    datasets = changes.submit_all(CensusRequest(",".join(CRAWLS[:2])), changes.asking_for(name))
    del stand_in.files[next(path for path in stand_in.files if path.endswith(".parquet") and CRAWLS[0] in path)]
    for dataset in datasets:
        work_on(dataset)
    page = staff.get(reverse("admin:ingest_dataset_series", args=[name]))
    assert text_of(page, ".atlas-summary") == "Incomplete: 1 of 2 crawls finished."
    assert '<progress value="0.500" max="1"' in page.text
    assert f"{datasets[1]} Finished." in text_of(page, "#progress")  # a census keeps no pages, so no 0 stands between


def test_cancel_stops_the_download_of_the_list_of_blocks(places, name, monkeypatch):
    def without_end(source, patience):
        for _ in range(10_000):
            yield b"a"
            attempt._lost.set()  # as its heartbeat does
        pytest.fail("It went on.")

    dataset = add_sites(name, suffix="de")
    attempt = Attempt(SiteChoice.objects.claim(dataset.site_choice.pk, "a worker"))
    monkeypatch.setattr(Source, "chunks", without_end)
    attempt.run(choose_sites)
    assert not StoredBlockList.objects.exists()


def test_a_short_graph_is_not_finished_and_only_its_own_page_downloads_it_again(staff, stand_in, name):
    publish_graph(stand_in, GRAPH)
    whole, stand_in.files[EDGES] = stand_in.files[EDGES], gzip.compress(b"")
    (page := Page(staff, add_graph(name).name)).work()
    assert (page.outcome, "edges that Common Crawl states" in page.said()) == ("Incomplete.", True)
    for action in ("retry_failed", "reindex"):
        answer = staff.post(DATASETS, {"action": action, "_selected_action": page.dataset.pk}, follow=True)
        assert re.search("downloads them again.*Nothing has started", text_of(answer, ".messagelist"))
    assert not page.dataset.shards.active().exists()
    stand_in.files[EDGES] = whole
    page.press("Retry")
    page.work()
    assert page.outcome == "Finished."


def test_retry_takes_a_domain_graphs_file_that_has_changed(staff, stand_in, name):
    publish_domain_graph(stand_in, ["a.com", "b.com"], [])
    list_releases(stand_in)
    page = Page(staff, ask(name, DomainGraphRequest()).name)
    publish_domain_graph(stand_in, ["a.com", "b.com"], [("b.com", "a.com")])
    page.work(Shard)
    assert "has changed on the server" in page.said()
    page.press("Retry")
    page.work(Shard)
    assert set(page.dataset.shards.values_list("state", flat=True)) == {"done"}
