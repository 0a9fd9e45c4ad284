import io
import zipfile

import pytest
from django.contrib.auth.models import Permission, User

from explorer.fleet.spare_tables import remove_spare_tables
from ingest import storage
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.recipes.origin import PageChoice
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.registry import TABLES
from studies.versions.changes import reindex, renew
from tests.support.cdx import ingest_sites, publish_crawl, small_web
from tests.support.in_process import (
    add_files,
    attach_file_directory,
    body_of,
    build_of,
    cut,
    export,
    ingest,
    keyed,
    rows,
    run_study,
    work_on,
    write_files,
)
from tests.support.manifests import stored_manifest
from tests.support.random_crawls import random_crawl, shard_files

CRAWL = random_crawl(seed=4, shards=3)
LISTED = sorted({page.domain for page in CRAWL})[:12]


def give_directory(dataset, folder, text, file_name="hosts.csv"):
    (file,) = write_files(folder, {file_name: text.encode()})
    attach_file_directory(dataset, Source(str(file)), patience=1)
    return work_on(dataset)


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parent")
    files = {f"secret-{file}": data for file, data in shard_files(CRAWL).items()}
    dataset = add_files("secret-parent", write_files(folder, files), public=False)
    dataset = give_directory(dataset, folder, "never-crawled1.com,sv\n", "secret-hosts.csv")
    yield dataset
    dataset.delete()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("criteria", "matches"),
    [
        ({"language": "German"}, lambda page: page.language == "de"),
        ({"suffix": ".org", "domains": LISTED}, lambda page: page.host.endswith(".org") and page.domain in LISTED),
    ],
    ids=["language", "suffix and list"],
)
def test_a_slice_has_the_figures_of_its_pages_and_the_host_languages_of_its_parent(
    name, parent, tmp_path, criteria, matches
):
    cut(name, parent, **criteria)
    given, own = (keyed(one, "hosts", "host", "language language_source") for one in (parent.name, name))
    assert own == {host: given[host] for host in own}

    # Where the parent has no language for a host, the fewer pages cannot have one either.
    alone = add_files(f"{name}-alone", write_files(tmp_path, shard_files(list(filter(matches, CRAWL)))))
    votes = [(host, code) for host, (code, _) in given.items() if code != "und"]
    lines = [f"{host},{one}" for host, code in votes for one in (["de", "fr"] if code == "mul" else [code])]
    give_directory(alone, tmp_path, "\n".join(lines))
    # Only the slice knows which links its choice of pages rules out.
    ours, theirs = (
        {row["language"]: row for row in rows(one, "languages", linking="hosts")} for one in (name, alone.name)
    )
    stated = {code: {key: cell for key, cell in row.items() if cell is not None} for code, row in ours.items()}
    assert {code: row | stated[code] for code, row in theirs.items()} == theirs != ours
    for table in TABLES.values():
        is_of_one_build = {"other", "with", "study"}.isdisjoint(table.parameters.form_fields())
        if table.is_in(build_of(name)) and is_of_one_build and table.name != "languages":
            unmeasured = [column.name for column in table.columns if not build_of(name).has(column.need)]
            ours, theirs = (
                [
                    row | dict.fromkeys(["language_source", *unmeasured])
                    for row in rows(one, table.name, linking="hosts", by="suffix")
                ]
                for one in (name, alone.name)
            )
            if table.name == "domains" and "domains" in criteria:  # which then has no ranks to be ordered by
                theirs = [row | ({} if row["pages"] else {"out_degree": None}) for row in theirs]
                theirs.sort(key=lambda row: (-row["in_degree"], row["domain"]))
            assert (ours == theirs) == (table.name != "shards"), table.name


def test_a_public_slice_shows_nothing_else_of_a_private_parent(name, parent, visitor):
    pages = [page for page in CRAWL if page.domain == LISTED[0]]
    cut(name, parent, domains=[LISTED[0], "secret-absent.org"])
    paths = ["", "?v=1", "graph/", "scripts/", "languages/?same=1", "compare/", "shards.json", "chord/embed"]
    answers = [visitor.get(url) for url in ("/", *(f"/d/{name}/{path}" for path in paths))]
    package = zipfile.ZipFile(io.BytesIO(body_of(visitor.get(f"/d/{name}/dataset.zip"))))
    assert {answer.status_code for answer in answers} == {200}
    assert not [body for body in [*map(body_of, answers), package.read("datapackage.json")] if b"secret" in body]
    assert b"a slice: only the pages on listed domains" in answers[1].content
    hosts = {page.host for page in pages}.union(*(page.external_hosts for page in pages))
    assert keyed(name, "hosts", "host", "pages").keys() == hosts
    assert sum(row["pages"] for row in rows(name, "shards")) == len(pages)
    assert visitor.get(f"/d/{name}/compare/?other={parent}").status_code == 404


@pytest.mark.slow
def test_a_slice_follows_its_parent_when_asked_and_outlives_it(name, tmp_path):
    def german(shards):
        return [page.url for page in CRAWL if page.language == "de" and page.shard < shards]

    files = write_files(tmp_path, shard_files(CRAWL))
    grown = ingest(f"{name}-parent", files[:1])
    assert build_of(cut(name, cut(f"{name}-gone", grown, "de").slice.parent, "de")).version == 1
    Dataset.objects.get(name=f"{name}-gone").delete()
    assert build_of(cut(name, grown)).version == 1

    dataset = cut(name, ingest(grown.name, files))
    remove_spare_tables(Dataset.objects.filter(pk=dataset.pk))
    assert len(storage.names_in(dataset.pages_folder)) == 3 + 1
    assert [[row["url"] for row in rows(name, "pages", v=v)] for v in (1, 2)] == [german(1), german(3)]

    before = export(name, "language-pairs")
    Dataset.objects.get(pk=grown.pk).delete()
    reindex(dataset)
    assert (build_of(work_on(dataset)).version, export(name, "language-pairs")) == (3, before)
    with pytest.raises(InputError, match="has no parent"):
        renew(Dataset.objects.get(name=name))


def test_a_slice_of_a_slice_says_both(name, parent):
    cut(name, cut(f"{name}-de", parent, "de"), suffix="com")
    expected = [page.url for page in CRAWL if page.language == "de" and page.host.endswith(".com")]
    assert [row["url"] for row in rows(name, "pages")] == expected
    said = "web archive files; a slice: only the pages in German, and of those only the pages under .com"
    assert build_of(name).manifest.provenance.source == said


def test_a_slice_of_chosen_sites_keeps_their_limits(name, stand_in, own_directory):
    publish_crawl(stand_in, small_web())
    cut(name, ingest_sites(f"{name}-sites", suffix="uk"), suffix="gov.uk")
    source = build_of(name).manifest.provenance.source
    assert source.endswith("; chosen sites, with up to 3 pages under .uk each; a slice: only the pages under .gov.uk")
    assert build_of(name).manifest.provenance.seed is None
    for table in ("language-pairs", "selection"):
        with pytest.raises(NotInDataError):
            rows(name, table)
    with pytest.raises(InputError, match="needs random files"):
        run_study(name)
    for table in TABLES.values():
        if "study" in table.parameters.form_fields():
            with pytest.raises(NotInDataError, match="needs random files"):
                rows(name, table.name)


def test_what_cannot_be_sliced_is_refused_with_its_reason(name, parent, imported, crawl_files, tmp_path):
    refusals = {
        "needs a language, a suffix, a list": lambda: cut(name, parent),
        "has no pages to take a slice of": lambda: cut(name, Dataset.objects.get(name=imported), "de"),
        "needs a name of its own": lambda: cut(parent.name, parent, "de"),
        "holds imported language pairs": lambda: cut(imported, parent, "de"),
    }
    for message, request in refusals.items():
        with pytest.raises(InputError, match=message):
            request()
    assert not Dataset.objects.filter(name=name).exists()
    assert cut(name, parent, "cy").slice.reason == f"{parent} has no pages in Welsh."
    dataset = cut(name, parent, "fr")
    refusals = {
        "other filters": lambda: cut(name, parent, "de"),
        "holds a slice": lambda: add_files(name, crawl_files),
        "Give its parent the directory": lambda: give_directory(dataset, tmp_path, "a.org,de"),
    }
    for message, request in refusals.items():
        with pytest.raises(InputError, match=message):
            request()


def test_publishing_a_part_of_a_private_dataset_needs_the_change_permission(name, parent, visitor):
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=["add_dataset", "view_dataset"]))
    visitor.force_login(user)
    form, url = {"name": name, "parent": parent.name, "suffix": "org"}, "/admin/ingest/dataset/add-slice/"
    assert visitor.post(url, form | {"public": "on"}).status_code == 403
    assert "it will hold the pages under .org" in visitor.post(url, form | {"preview": "1"}).text
    assert not Dataset.objects.filter(name=name).exists()
    upload = io.BytesIO(f"site\n{LISTED[0]}\n".encode())
    assert visitor.post(url, form | {"suffix": "", "list_file": upload}).status_code == 302
    dataset = Dataset.objects.get(name=name)
    assert (dataset.public, dataset.slice.criteria["domains"]) == (False, LISTED[:1])


@pytest.mark.slow
def test_a_pinned_trend_does_not_change_when_a_dataset_in_between_is_deleted(name, parent):
    middle = cut(f"{name}-middle", parent, language="de")
    cut(name, middle, suffix="org")
    cut(f"{name}-other", parent, suffix="org")
    before = rows(name, "trend-libraries", v=1, **{"with": f"{name}-other@1"})
    assert any(row["made_differently"] for row in before)
    middle.delete()
    assert rows(name, "trend-libraries", v=1, **{"with": f"{name}-other@1"}) == before
    reindex(dataset := Dataset.objects.get(name=name))
    assert build_of(work_on(dataset)).manifest.choices == [PageChoice(language="de"), PageChoice(suffix="org")]


@pytest.mark.slow
def test_a_manifest_holds_the_request_and_the_lineage_and_no_parents_name_or_list(name, parent):
    cut(name, cut(f"{name}-secret", parent, domains=LISTED, public=False), suffix=LISTED[0].upper(), latest=True)
    manifest = stored_manifest(name)
    assert manifest["request"] == {"kind": "slice", "values": {"suffix": LISTED[0], "latest": True}}
    assert manifest["lineage"] == [
        {"kind": "files", "values": {"detector": "fasttext"}},
        {"kind": "slice", "values": {"domains": True}},
    ]
    digest = build_of(f"{name}-secret").manifest.request.values["domains"]
    assert [secret for secret in ("secret", digest, "/tmp") if secret in str(manifest)] == []
