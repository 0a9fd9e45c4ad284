"""Every kind of dataset, with every page, table and chart, goes through a pack into an empty home."""

import json
import re
import shlex
import tarfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.management import call_command
from django.test import Client, override_settings
from selectolax.lexbor import LexborHTMLParser

import crawl_atlas
from ingest.errors import InputError
from ingest.kinds.registry import all_kinds, kind_of
from ingest.models import Dataset
from studies.builds.errors import NotFoundError
from studies.builds.recipe import stored_recipe
from studies.models import Build
from studies.registry import CHARTS, TABLES
from studies.tables.basis import one_build
from studies.versions.changes import reindex
from tests.project.stored.mended import mended
from tests.project.stored.write import publish_sources
from tests.support import advisories, cdx, web_graphs
from tests.support.archives import response, revisit, sha1
from tests.support.domain_graphs import OLDEST, publish_domain_graph
from tests.support.every_page import dataset_addresses
from tests.support.in_process import body_of, build_of, cut, export, rows, run_study, work_on
from tests.support.installation import Installation
from tests.support.packs import check_shapes_are_listed, open_as, pack_of, unzipped
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import CRAWL
from tests.support.statistics import random_statistics

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests" / "project" / "stored"
RULES = """
["Own Loader"]
category = "Interface"
urls = ["scripts.net/feed"]
matches = ["https://scripts.net/feed/"]
"""
# A kind that is added needs its command here, and nothing else.
MAKING = f"""
    import_advisories .
    ingest crawl --crawl {CRAWL} --files 3 --kind warc --detector cld2 --public
    import_languages crawl hosts.csv --public
    import_ranks crawl
    study crawl --repeats 2
    study crawl --sizes 1,2 --level host
    describe crawl --title "Three files" --author "Crawl Atlas tests" --licence CC-BY-4.0
    ingest own own.warc part-00.warc.gz --detector cld2 --public
    slice part crawl --suffix com --domains domains.txt --public
    ingest sites --crawl {cdx.CRAWL} --language de --sites 5 --detector cld2 --public
    ingest best --crawl {cdx.CRAWL} --language de --top 3 --detector cld2 --public
    ingest web --webgraph latest --crawl {web_graphs.CRAWLS[0]} --public
    ingest whole --domaingraph latest --public
    ingest earlier --domaingraph {OLDEST} --public
    ingest sizes --census --crawl {web_graphs.CRAWLS[0]} --public
    import_pairs paper pairs.csv --date 2012 --public
    import_statistics shares languages.csv --public
    pack sites first.atlas
    open first.atlas --as again --public
"""
PATH_PARTS = {"code": "de", "source": "de", "target": "en", "host": "facebook.com", "number": 1}
PARAMETERS = {"other": "crawl", "with": "sites,own", "library": "jQuery", "host": "scripts.net"}
OWN_PARAMETERS = {"whole": {"other": "earlier", "target": "facebook.com"}, "sizes": {"other": "web", "with": "web"}}
WITHOUT_PAIRS = {"whole": "domains", "sizes": "language-sizes", "shares": "language-history", "listed": "sites"}
SAME_AGAIN = {"parquet", "json", "embed", "table", "image", "chart-file", "package", "pack"}  # as the rest


def run_in(home, check, **variables):
    """In one process, which has that home for its own."""
    with Installation(home, PYTHONPATH=ROOT, **variables) as installation:
        script = f"import logging, tests.packs.test_every_kind as tests; logging.disable(); tests.{check.__name__}()"
        installation.ok("shell", "--command", script)


def test_every_kind_gives_the_same_answers_in_an_empty_home_and_can_be_made_again(stand_in, tmp_path):
    publish_sources(stand_in)
    best = ["facebook.com", "site1.de", "site2.de", "site2.com", "site3.de"]
    for release, linking in ((web_graphs.RELEASE, best[1:3]), (OLDEST, best[2:])):
        publish_domain_graph(stand_in, best, [(one, best[0]) for one in linking], release=release)
    html, date = "<a href='https://linked.org/'>a</a>", "2024-03-01T00:00:00Z"
    own = response(html, "https://site.org/", date=date, digest=sha1(html)) + revisit(
        "https://site.org/", date, sha1(html)
    )
    given = shard_files(random_crawl(seed=2, shards=1, pages=10)) | {
        "own.warc": own,
        "languages.csv": random_statistics()[0].encode(),
        "rules.toml": RULES.encode(),
        "domains.txt": "\n".join(f"site{number}.com" for number in range(20)).encode(),
        **{name: stand_in.files[name] for name in ("hosts.csv", "pairs.csv", *advisories.FILES)},
    }
    for name, content in given.items():
        (tmp_path / name).write_bytes(content)
    run_in(tmp_path / "first", make_and_pack, ATLAS_CC_URL=stand_in.url, ATLAS_LIBRARY_RULES=tmp_path / "rules.toml")
    run_in(tmp_path / "second", open_and_compare, ATLAS_CC_URL=stand_in.url)


def run_commands(script):
    """As they are typed, but with the jobs done in this process."""

    @contextmanager
    def working(**_):
        for dataset in Dataset.objects.all():
            work_on(dataset)
        yield

    with (
        patch("explorer.management.indexing.coordinating", working),
        patch("explorer.management.commands.study.coordinating", working),
    ):
        for line in script.strip().splitlines():
            call_command(*shlex.split(line))


def names():
    return list(Dataset.objects.order_by("pk").values_list("name", flat=True))


def make_and_pack():
    run_commands(MAKING)
    assert {dataset.made_of for dataset in Dataset.objects.all()} == set(all_kinds())
    for name in names():
        call_command("pack", name, f"{name}.atlas", pages=name != "again")
        check_shapes_are_listed(Path(f"{name}.atlas").read_bytes())
    Path("answers.json").write_text(json.dumps({name: answers(name) for name in names()}))


def answers(name):
    """Each dataset has a visitor of its own, who stays within the rate limits on however fast a machine."""
    visitor, found = Client(SERVER_NAME="localhost", REMOTE_ADDR=f"127.1.0.{names().index(name) + 1}"), {}
    for route, _, url in dataset_addresses(name, None, PATH_PARTS, PARAMETERS | OWN_PARAMETERS.get(name, {})):
        if route not in SAME_AGAIN:
            answer = visitor.get(url, follow=True)
            found[url] = f"{answer.status_code} {as_read(answer)}"
    return found


def as_read(answer):
    """With each chart's data, and without forms, other versions, and what says that it is from a pack."""
    if not answer["Content-Type"].startswith("text/html"):
        return body_of(answer).decode()
    page = LexborHTMLParser(body_of(answer).decode())
    offers = [line for line in page.css("p.small") if "Staff can add one" in line.text()]
    for part in [*offers, *page.css(".from-pack, form, a[href^='?v=']")]:
        part.decompose()
    text = " ".join(page.body.text(separator=" ").split())
    text = re.sub(r'height="\d+" style="[^"]*"', "", text)  # an embed has room for that sentence
    return re.sub(r"a pack of | It rests on a pack, [\w ]+\.|Staff can read more \w+ \. ", "", text)


def open_and_compare():
    expected = json.loads(Path("answers.json").read_text())
    run_commands("\n".join(f"open {name}.atlas --public" for name in expected))
    differing = []
    for name in expected:
        found = answers(name)
        differing += [(url, _parting(found[url], one)) for url, one in expected[name].items() if found[url] != one]
        assert "came from a pack" in Client(SERVER_NAME="localhost").get(f"/d/{name}/").text
    assert not differing, "\n".join(map(str, differing))
    check_all_were_answered(expected)
    check_counting_again(expected)
    check_making_again()


def _parting(one, other):
    """Where two answers begin to differ."""
    start = max(0, next((at for at in range(len(one)) if one[at] != other[at : at + 1]), len(one)) - 60)
    return one[start : start + 200], other[start : start + 200]


def check_all_were_answered(expected):
    """So that no table or chart was the same only in being absent."""
    answered = {
        url.split("/")[3].split("?")[0].removesuffix(".csv")
        for pages in expected.values()
        for url, text in pages.items()
        if text.startswith("200") and "The answer is not in this" not in text
    }
    assert {*TABLES, *CHARTS} - answered == set(), {*TABLES, *CHARTS} - answered


def exports(name):
    """Of the tables that rest on its latest build alone."""
    found = {}
    for table in (table for table in TABLES.values() if table.rests_on is one_build):
        with suppress(NotFoundError):
            found[table.name] = export(name, table.name)
    return found


def check_counting_again(expected):
    assert [name for name in expected if not kind_of(build_of(name).dataset).has_input()] == ["web", "sizes", "again"]
    for name in set(expected) - {"web", "sizes", "again"}:
        before, version = exports(name), build_of(name).version
        run_commands(f"reindex {name}")
        assert (build_of(name).version, exports(name)) == (version + 1, before), name
    assert "Own Loader" in {row["library"] for row in rows("crawl", "libraries")}
    study = run_study("crawl", repeats=2)
    assert export("crawl", "scaling", study=study.pk) == export("crawl", "scaling", study=1)


def check_making_again():
    """The slice is cut from the dataset that came from a pack."""
    run_commands("import_advisories .")
    for name in ("crawl", "own", "part", "sites", "web", "whole", "sizes", "paper", "shares"):
        files = unzipped(Path(f"{name}.atlas").read_bytes())
        lines = [line.strip() for line in files["README.txt"].decode().splitlines() if line.startswith("    ")]
        for member in (member for member in files if member.endswith((".toml", "domains.txt"))):
            Path(member).parent.mkdir(exist_ok=True)
            Path(member).write_bytes(files[member])
        settings = dict(line.removeprefix("export ").split("=") for line in lines if line.startswith("export "))
        commands = [line.removeprefix("crawl-atlas ") for line in lines if f" {name}-again " in line]
        script = "\n".join(commands).replace("PARENT", "crawl")
        with override_settings(**{setting: Path(file) for setting, file in settings.items()}):
            run_commands(script)
        assert exports(f"{name}-again") == exports(name), name
    assert export("crawl-again", "scaling") == export("crawl", "scaling", v=3)


@pytest.mark.parametrize("archive", sorted(STORED.glob("format-*.tar.xz")), ids=lambda path: path.name)
def test_the_versions_of_released_formats_keep_their_exports_through_a_pack(archive, tmp_path):
    with tarfile.open(archive) as stored:
        stored.extractall(tmp_path, filter="data")
    run_in(tmp_path / "home", pack_stored_versions)


def renamed(stored, file, copy):
    """The tables that set a sample beside the whole graph name their datasets."""
    name, _, table = file.name.split(".")
    return stored.replace(f"\n{name},".encode(), f"\n{copy},".encode()) if table.startswith("whole-") else stored


def pack_stored_versions():
    for name, version in list(Build.objects.exclude(number=None).values_list("dataset__name", "number")):
        data = pack_of(name, version, pages=name != "opened" and bool(stored_recipe(build_of(name, version).folder)))
        check_shapes_are_listed(data)
        copy = open_as(f"{name}-{version}", data, Path.cwd())
        for file in Path("exports").glob(f"{name}.{version}.*"):
            assert export(copy.name, file.suffix[1:]) == renamed(mended(file), file, copy), file.name
        visitor = Client(SERVER_NAME="localhost")
        for run in build_of(copy).finished_runs():
            assert "node_name" in visitor.get(f"/d/{copy}/graph/{run.number}/d3graph").text
        if name in ("part", "sites"):
            run_commands(f"reindex {name}\nreindex {copy}")
            assert exports(copy.name) == exports(name), name
    run_commands("reindex crawl")
    check_shapes_are_listed(data := pack_of("crawl", pages=True))
    if build_of(copy := open_as("reindexed", data, Path.cwd())).manifest.page_table_versions == [1]:
        assert "reread" not in Client(SERVER_NAME="localhost").get("/d/reindexed/").text
        with pytest.raises(InputError, match=r"before dates were kept\. reindexed came from a pack"):
            cut("dated", copy, since="2020")


@pytest.mark.parametrize("archive", sorted(STORED.glob("packs/*.tar.xz")), ids=lambda path: path.name)
def test_the_packs_of_earlier_releases_open_with_their_exports(archive, visitor, name, tmp_path):
    with tarfile.open(archive) as stored:
        stored.extractall(tmp_path, filter="data")
    packs = sorted((tmp_path / "packs").iterdir())
    for pack in packs:
        copy, in_place = open_as(f"{name}-{pack.stem}", pack.read_bytes(), tmp_path), crawl_atlas.open(pack)
        for file in (tmp_path / "exports").glob(f"{pack.stem}.*"):
            assert export(copy.name, file.suffix[1:]) == renamed(file.read_bytes(), file, copy), file.name
        table = WITHOUT_PAIRS.get(pack.stem, "language-pairs")
        assert len(in_place.table(table)) == len(rows(copy, table)) > 0
        assert visitor.get(f"/d/{copy}/").status_code == 200
    assert len(packs) >= 5
    reindex(copy := build_of(f"{name}-crawl").dataset)
    assert export(work_on(copy), "hosts") == export(copy, "hosts", v=2)
    assert build_of(copy).version == 3
