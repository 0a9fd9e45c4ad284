"""Searches among more names than have a bit of their own, against brute force."""

from collections import Counter
from random import Random

import pytest

from studies.scripts.tables.parameters import COMMON_NAMES
from studies.scripts.tables.search import matching_pages
from studies.tables import reading
from tests.support.archives import response
from tests.support.in_process import build_of, ingest, keyed, rows, select, write_files

NAMES = [f"package-{number}" for number in range(300)]
ENDINGS = {"library": "", "file": ".js"}


@pytest.fixture
def pages(name, tmp_path):
    """Each page's names, by its URL. A name is both a package and a file."""
    random = Random(5)
    weights = [1 / (rank + 3) for rank in range(len(NAMES))]
    loaded = {
        f"http://site{number % 90}.{'com' if number % 9 else 'org'}/{number}": set(
            random.choices(NAMES, weights, k=random.randint(0, 25))
        )
        for number in range(400)
    }
    archive = b"".join(
        response("".join(f'<script src="//unpkg.com/{one}/{one}.js"></script>' for one in sorted(names)), url)
        for url, names in loaded.items()
    )
    ingest(name, write_files(tmp_path, {"a.warc": archive}))
    return loaded


@pytest.mark.slow
def test_common_and_rare_names_mix_in_any_search(name, pages):
    random, uses = Random(6), Counter(one for names in pages.values() for one in names)
    ranked = sorted(uses, key=lambda one: (-uses[one], one))
    choices = [*ranked[:3], *ranked[COMMON_NAMES - 2 : COMMON_NAMES + 2], ranked[150]]
    for item, ending in ENDINGS.items():
        for _ in range(20):
            terms = random.sample(choices, random.randint(1, 3))
            split = random.randint(0, len(terms))
            having, lacking = set(terms[:split]), set(terms[split:])
            search = {"having": spelled(having, ending), "lacking": spelled(lacking, ending)}
            search["suffix"] = suffix = random.choice(["", "com", "org"])
            within = {url: names for url, names in pages.items() if f"{suffix}/" in url}
            matches = {url: names for url, names in within.items() if names and having <= names and not lacking & names}

            assert matching_pages(build_of(name), select(name, f"{item}-search", **search).parameters) == len(matches)
            companions = Counter(one + ending for names in matches.values() for one in names - having)
            assert keyed(name, f"{item}-search", item, "pages", **search) == companions
            selection = select(name, f"{item}-search", **search)
            assert all(selection.rows(count) == selection.rows()[:count] for count in (1, 5, 15, 40))
            examples = rows(name, f"{item}-examples", **search)
            assert len(examples) == min(100, len({frozenset(names) for names in matches.values()}))
            assert all(row["loads"] == spelled(matches[row["url"]], ending) for row in examples)


def test_every_window_of_a_search_is_part_of_its_whole_table(name, pages):
    for sort in ("", "-lift", "file"):
        search = select(name, "file-search", having="package-0.js", sort=sort)
        whole = search.rows()
        assert search.count() == len(whole) > 215
        for offset in (0, 15, 185, 186, 200):
            assert search.rows(15, offset) == whole[offset : offset + 15]
    nothing = select(name, "file-search", having="absent.js")
    assert (nothing.count(), nothing.rows(15)) == (0, [])


@pytest.fixture
def queries(pages, monkeypatch):
    asked, fetch = [], reading.fetch
    monkeypatch.setattr(reading, "fetch", lambda build, query: asked.append(query.sql) or fetch(build, query))
    return asked


def test_a_chart_and_a_listing_of_one_search_share_one_query(name, pages, queries):
    rare = Counter(one for names in pages.values() for one in names).most_common()[150][0]
    chart, listing = (select(name, "file-search", having=f"{rare}.js") for _ in range(2))
    assert chart.rows(15, sort="") == listing.rows(15)
    assert listing.count_if_needed(15) == listing.count() > 15
    assert sum("string_split(rare" in sql for sql in queries) == 1


@pytest.mark.slow
@pytest.mark.parametrize("side", ["having", "lacking"])
def test_the_page_of_a_broad_search_counts_no_rare_name_until_its_reader_gets_to_them(name, queries, visitor, side):
    def page(number):
        search = {side: "package-0.js", "page": number}
        return visitor.get(f"/d/{name}/scripts/files/", search).text

    first = page(1)
    assert not any("unnest(string_split(rare" in sql for sql in queries)
    assert all(text in first for text in ('"count">1–15</span>', "page=2", "Drawn: the first 15."))
    total = len(rows(name, "file-search", **{side: "package-0.js"}))
    assert f"–{total} of {total}</span>" in page(99)


def spelled(names, ending):
    return ", ".join(sorted(one + ending for one in names))
