from html import unescape
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.urls import resolve
from selectolax.lexbor import LexborHTMLParser

from studies.graph.scaling.requests import request_run
from tests.support.archives import response
from tests.support.in_process import add_files, build_of, ingest, rows, write_files
from tests.support.pages import text_of


@pytest.mark.slow
@pytest.mark.parametrize("dataset", ["demo", "imported", "empty"])
def test_every_kind_of_link_leads_somewhere_and_every_demo_page_says_synthetic(visitor, dataset, request):
    start = f"/d/{request.getfixturevalue(dataset)}/"
    waiting, kinds = [start], set()
    while waiting:
        answer = visitor.get(url := waiting.pop(), follow=True)
        assert answer.status_code == 200, url
        assert ("This dataset is synthetic" in answer.text) == (dataset == "demo"), url
        assert "Ignored, because" not in answer.text, url
        for anchor in LexborHTMLParser(answer.text).css("a[href]:not([download])"):
            target = urljoin(url, anchor.attributes["href"]).removeprefix("http://localhost")
            if target.startswith(start):
                parts = urlsplit(target)
                route = resolve(parts.path).url_name
                found = {(answer.resolver_match.url_name, route), *(f"{route}?{p}" for p in parse_qs(parts.query))}
                if not found <= kinds:
                    kinds |= found
                    waiting.append(target)
    assert sum(isinstance(kind, tuple) for kind in kinds) > 20


def test_a_dataset_with_no_index_explains_itself(visitor, name, crawl_files):
    add_files(name, crawl_files)
    for path in ("languages/", "graph/", "scripts/", "chord/", "tables/pages/"):
        assert "no index yet" in text_of(visitor.get(f"/d/{name}/{path}")), path
    assert "4 of 4 files to go" in text_of(visitor.get(f"/d/{name}/"))
    assert [row["state"] for row in visitor.get(f"/d/{name}/shards.json").json()["rows"]] == ["queued"] * 4


def test_the_overview_accounts_for_every_record(visitor, name, tmp_path):
    ingest(name, write_files(tmp_path, {"a.warc": response("") + 2 * response("", status="301 Moved")}))
    text = text_of(visitor.get(f"/d/{name}/"))
    assert "counted as pages 1 skipped: status other than 200 2 3 records in all" in text
    assert "Language detector fastText" in text
    assert str(tmp_path) not in text


def test_the_language_page_opens_with_sound_filters_in_its_url(visitor, demo, imported):
    assert visitor.get(f"/d/{demo}/languages/").url == f"/d/{demo}/languages/?same=0&min_domains=5"
    assert visitor.get(f"/d/{imported}/languages/?v=1").url == f"/d/{imported}/languages/?same=0&v=1"


def test_a_small_sample_shows_all_pairs_says_so_and_quotes_no_thin_pair(visitor, name, crawl_files):
    ingest(name, crawl_files[:1])
    assert all(row["thin"] for row in rows(name, "language-pairs"))
    answer = visitor.get(f"/d/{name}/languages/", follow=True)
    assert answer.redirect_chain == [(f"/d/{name}/languages/?same=1", 302)]
    assert "sample is too small" in text_of(answer)
    assert "language directory" in text_of(answer)
    assert text_of(answer, "#finding") == "No pair of different languages here has enough evidence to quote."
    assert answer.text.count(">thin</span>") == len(rows(name, "language-pairs")) > 0


@pytest.mark.parametrize(
    ("query", "blamed"),
    [
        ("min_count=999999&same=0&min_share=1", "“Minimum count”."),
        ("min_share=50&same=0", "“Minimum share, %” and “Same language”."),
        ("focus=sv&min_domains=1", "“Focus”."),
    ],
)
def test_an_empty_result_says_which_filter_emptied_it(visitor, demo, query, blamed):
    assert text_of(visitor.get(f"/d/{demo}/languages/?{query}"), "#finding").startswith(f"No pair passes {blamed}")


@pytest.mark.parametrize("path", ["languages/?same=0", "languages/de/", "languages/de/en/", "chord/embed"])
def test_every_language_page_shows_coverage(visitor, demo, path):
    assert "lead to multilingual hosts" in text_of(visitor.get(f"/d/{demo}/{path}"))


def test_an_empty_table_blames_filters_only_if_there_are_some(visitor, demo, empty):
    for path in ("tables/language-pairs/", "chord/"):
        assert "filters" not in text_of(visitor.get(f"/d/{empty}/{path}"), ".empty")
        assert "these filters" in text_of(visitor.get(f"/d/{demo}/{path}?min_count=999999"), ".empty")


def test_a_pair_leads_to_its_pages(visitor, known):
    evidence = rows(known[1], "pair-hosts")[0]
    page = visitor.get(f"/d/{known[1]}/languages/{evidence['source']}/{evidence['target']}/")
    assert f'href="{evidence["example"]}"' in page.text
    assert "The most linked host has" in text_of(page)


def test_the_search_box_leads_to_a_domain_or_to_the_names_that_match(visitor, demo):
    assert visitor.get(f"/d/{demo}/domains/?q=https://WWW.Facebook.com/x").url == f"/d/{demo}/domains/facebook.com/"
    assert visitor.get(f"/d/{demo}/domains/?q=face").url == f"/d/{demo}/tables/domains/?q=face"


@pytest.mark.parametrize(
    "path", ["", "libraries/", "files/?having=app.js", "library/?library=REACT", "trust/?host=polyfill.io"]
)
def test_every_script_page_states_its_limits_and_denominator(visitor, demo, path):
    pages = build_of(demo).facts["pages"]
    assert f"Lower bounds from static HTML, out of {pages:,} pages" in text_of(visitor.get(f"/d/{demo}/scripts/{path}"))


def test_a_study_shows_its_progress_a_refusal_its_reason_and_staff_can_cancel(visitor, staff, name, crawl_files):
    refused = visitor.post(f"/d/{ingest(name, crawl_files)}/graph/", {"sizes": "1,5"})
    assert (refused.status_code, "5 files is more than the 4" in unescape(refused.text)) == (400, True)
    url = f"/d/{name}/graph/{request_run(build_of(name), {}).pk}/"
    assert "Queued: 0 of 3 samples measured. No worker is running" in text_of(visitor.get(url))
    staff.post(f"{url}cancel")
    assert "ended as cancelled" in text_of(visitor.get(url))
