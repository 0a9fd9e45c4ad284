from tests.support.archives import gzipped, read, record, wat_records
from tests.support.random_crawls import as_warc, as_wat, random_crawl


def test_wat_and_warc_of_the_same_pages_give_the_same_links_scripts_and_languages():
    crawl = random_crawl(seed=5)

    def facts(data):
        return [(page.url, page.language, page.links, {s[:4] for s in page.scripts}) for page in read(data)[1]]

    assert len(facts(as_wat(crawl))) == len(crawl)
    assert facts(as_wat(crawl)) == facts(as_warc(crawl))


def test_real_wat_and_warc_of_the_same_pages_agree(reference_data):
    folder = reference_data / "common-crawl"
    full = {page.url: page for page in read((folder / "cc2016-50.reframed.warc.gz").read_bytes())[1]}
    extracts = read((folder / "cc2016-50.reframed.warc.wat.gz").read_bytes())[1]
    assert len(extracts) == 5
    assert [(page.links, page.scripts) for page in extracts] == [
        (full[p.url].links, full[p.url].scripts) for p in extracts
    ]


def test_only_whole_entities_are_decoded():
    _, (page,) = read(gzipped(wat_records(scripts=["/x?a=1&order=2&copy=3", "/y?a=1&amp;b=2&notit;"])))
    assert [script.src for script in page.scripts] == ["/x?a=1&order=2&copy=3", "/y?a=1&b=2&notit;"]


def test_links_resolve_against_the_base():
    _, (page,) = read(gzipped(wat_records(links=["x"], base="//b.com/")))
    assert [link.host for link in page.links] == ["b.com"]


def test_a_language_goes_only_to_the_page_that_it_is_about():
    stray_language = wat_records("http://other.com/", language="fr")[1]
    _, pages = read(
        gzipped([*wat_records("http://a.com/", language="iw"), *wat_records("http://b.com/"), stray_language])
    )
    assert [page.language for page in pages] == ["he", "und"]


def test_one_unreadable_record_costs_only_itself():
    broken = record("metadata", b'{"Envelope": [', {"Content-Type": "application/json"})
    archive, pages = read(gzipped([*wat_records(), broken, *wat_records()]))
    assert (len(pages), archive.skipped, archive.damage) == (2, {"unreadable": 1}, "")


def test_the_page_before_a_cut_counts():
    archive, pages = read(gzipped(wat_records() * 2)[:-30])
    assert (len(pages), "cut" in archive.damage) == (1, True)


def test_a_language_that_common_crawl_doubted_is_unknown():
    doubts = [{"reliable": True}, {"reliable": False}, {"languages": [{"code": "de", "text-covered": 0.39}]}]
    _, pages = read(gzipped(one for doubt in doubts for one in wat_records(language="de", **doubt)))
    assert [page.language for page in pages] == ["de", "und", "und"]


def test_real_wat_and_warc_agree_on_dates_digests_and_meta_tags(reference_data):
    full, extracts = (
        read(next(reference_data.glob(f"{kind}/part-00*")).read_bytes())[1] for kind in ("web-sample", "web-sample-wat")
    )
    assert [(page.captured, page.digest) for page in extracts] == [(page.captured, page.digest) for page in full]
    alike = [
        one.traits[:2] == other.traits[:2] for one, other in zip(full, extracts, strict=True) if any(one.traits[:2])
    ]
    assert sum(alike) > 0.95 * len(alike) > 50
