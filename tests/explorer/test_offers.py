"""The ways to real data: who is offered what, and whether the stated costs are those that the forms work out."""

import re
import shlex
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.management import load_command_class

from explorer.options import OPTIONS
from explorer.web import babel_import
from explorer.web.offers import BABEL, STATISTICS
from ingest.commoncrawl.columnar_index import DirectoryCost
from ingest.commoncrawl.costs import describe_duration
from ingest.kinds.census.request import COUNTING_SECONDS
from ingest.kinds.files.request import FilesRequest
from ingest.kinds.registry import all_kinds
from ingest.kinds.sites.plan import cost_of_reading
from ingest.models import Dataset
from ingest.sources.source import Source
from studies.models import Build
from tests.support.cdx import publish_crawl, small_web
from tests.support.in_process import add_files, import_pairs, keyed, work_on, write_files
from tests.support.pages import text_of
from tests.support.web_graphs import CRAWL

SAMPLE, SITES, CENSUS, WEB, DOMAINS, FILES = (
    all_kinds()[name].request.offer for name in ("sample", "sites", "census", "graph", "domain_graph", "files")
)
OFFERS = [STATISTICS, BABEL, SAMPLE, SITES, CENSUS, FILES, WEB, DOMAINS]
ADD = "/admin/ingest/dataset/add"


@pytest.fixture
def no_babel(monkeypatch, name):
    """Another test may have imported the paper's counts."""
    monkeypatch.setattr(babel_import, "NAME", name)
    monkeypatch.setattr(babel_import, "visible_builds", lambda _: Build.objects.filter(dataset__name=name))


def texts(page, selector):
    return [" ".join(found.text.split()) for found in BeautifulSoup(page.text, "html.parser").select(selector)]


def test_staff_get_buttons_and_visitors_commands(staff, visitor, no_babel):
    for url in ("/", "/admin/", f"{ADD}/"):
        assert texts(staff.get(url), ".offers .button, .offers code") == [offer.button for offer in OFFERS]
    assert texts(visitor.get("/"), ".offers .button, .offers code") == [
        f"crawl-atlas {offer.command}" for offer in OFFERS
    ]


def test_the_ways_are_offered_by_question_and_by_wait(visitor):
    page = visitor.get("/")
    assert texts(page, ".ways thead th") == ["To learn", "In seconds", "In minutes", "In hours"]
    assert texts(page, ".ways tbody tr:nth-child(5) > *") == [
        *("How large is a language's web?", "Languages since 2018", "A census of languages", "The whole web"),
    ]
    document = BeautifulSoup(page.text, "html.parser")
    assert {link["href"][1:] for link in document.select(".ways a")} == {
        one["id"] for one in document.select(".offers > li")
    }
    assert all(offer.wait.removeprefix("In ").removesuffix("s") in offer.time for offer in OFFERS)


def test_each_command_is_valid_and_none_publishes_what_is_ones_own():
    public = []
    for offer in OFFERS:
        command, *arguments = shlex.split(offer.command)
        if load_command_class("explorer", command).create_parser("", command).parse_args(arguments).public:
            public.append(offer)
    assert public == [STATISTICS, BABEL, SAMPLE, CENSUS, WEB, DOMAINS]


def test_the_readme_states_the_same_costs():
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    assert [offer.button for offer in OFFERS if f"| {offer.download} | {offer.time} |" not in readme] == []


def test_the_stated_costs_are_the_forms_own_rounded(staff, stand_in, configure):
    def megabytes(text):
        sizes = re.findall(r"([\d.]+)\s([MG])B", text)
        return [float(number) * {"M": 1, "G": 1024}[unit] for number, unit in sizes]

    def minutes(text):
        return [int(number) for number in re.findall(r"(\d+) minutes", text)]

    stand_in.publish(dict.fromkeys("abcde", b""), "wat", "CC-MAIN-2026-30")
    estimate = text_of(
        staff.get(f"{ADD}-sample/", {"name": "new", "crawl": "CC-MAIN-2026-30", "file_count": 4}), "#estimate"
    )
    assert megabytes(SAMPLE.download) == pytest.approx(megabytes(estimate), rel=0.1)

    publish_crawl(stand_in, small_web())
    staff.get(f"{ADD}-sites/", fields := {"name": "new", "crawl": CRAWL, "suffix": "gov.uk"})  # fetches the lists
    configure(ATLAS_REQUEST_INTERVAL=OPTIONS["ATLAS_REQUEST_INTERVAL"].initial)
    estimate = text_of(staff.get(f"{ADD}-sites/", fields), "#estimate")
    pages, list_of_blocks, _, directory = megabytes(estimate)
    assert megabytes(SITES.download) == pytest.approx([pages + list_of_blocks, directory], rel=0.1)
    (sites, languages), mirrored = minutes(estimate), DirectoryCost(is_mirrored=True)
    (quick_sites,) = minutes(describe_duration(cost_of_reading(1000, 3, is_mirrored=True)[1]))
    (quick_languages,) = minutes(str(mirrored))
    assert SITES.time == (
        f"About {quick_sites} minutes, and {quick_languages} more for the languages. "
        f"For a crawl before 2026, {sites} and {languages}"
    )
    counting = round(COUNTING_SECONDS / 60)
    assert (
        CENSUS.time == f"About {quick_languages + counting} minutes, or {languages + counting} for a crawl before 2026"
    )


def test_a_form_opens_on_a_new_private_dataset(staff, name, crawl_files, configure, monkeypatch):
    configure(ATLAS_IMPORT_FOLDER=crawl_files[0].parent)
    monkeypatch.setattr(FilesRequest, "default_name", name)
    add_files(name, crawl_files[:1], public=True)
    page = staff.get(f"{ADD}-files/")
    assert f'value="{name}-2"' in page.text
    assert "only staff will see. 4 files will be read." in text_of(page, "#estimate")
    assert "Tick some files" in text_of(staff.get(f"{ADD}-files/", {"extend": name}), "#estimate")


def test_staff_import_the_paper_in_one_click(staff, stand_in, configure, no_babel, name):
    stand_in.files["counts.tsv"] = b"de\ten\t5\n"
    configure(ATLAS_BABEL_URL=f"{stand_in.url}/counts.tsv")
    assert staff.post("/import-babel").url == f"/d/{name}/languages/"
    assert keyed(work_on(Dataset.objects.get(name=name)), "language-pairs", "source target", "pairs") == {
        ("de", "en"): 5
    }
    assert texts(staff.get("/"), ".offers .button")[1] == "Open Babel 2012"
    assert Dataset.objects.get(name=name).about.title == "Babel 2012"


def test_the_button_neither_replaces_nor_publishes_a_dataset_of_that_name(
    staff, stand_in, configure, no_babel, name, tmp_path
):
    stand_in.files["counts.tsv"] = b"de\ten\t5\n"
    configure(ATLAS_BABEL_URL=f"{stand_in.url}/counts.tsv")
    import_pairs(name, Source(str(*write_files(tmp_path, {"mine.csv": b"de,en,1"}))), public=False, patience=1)
    assert texts(staff.get("/"), ".offers .button")[1] == "Import Babel 2012"
    assert f"Another dataset is named {name}" in staff.post("/import-babel").text
    assert Dataset.objects.values_list("public", "particulars__source").get(name=name) == (False, "mine.csv")
