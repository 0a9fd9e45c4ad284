import re

import pytest
from playwright.sync_api import expect

from tests.support.in_process import write_files
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.waiting import wait_until


def test_an_embed_on_another_site_keeps_its_figures_after_more_is_ingested(site, new_page, newspaper, tmp_path):
    files = write_files(tmp_path / "crawl", shard_files(random_crawl(3)))
    site.ok("ingest", "story", *files[:2], "--public")
    author = new_page(permissions=["clipboard-read", "clipboard-write"])
    author.goto("/d/story/chord/?same=0")
    author.get_by_text("Embed", exact=True).click()
    expect(author.frame_locator(".drawer iframe").locator("svg.marks")).to_be_visible()
    author.get_by_role("button", name="Copy", exact=True).click()
    expect(author.get_by_role("button", name="Copied")).to_be_visible()
    code = author.evaluate("navigator.clipboard.readText()")
    unpinned = code.replace("&amp;v=1", "")
    (tmp_path / "index.html").write_text(f'<div style="width: 420px">{code}{unpinned}</div>')

    def read_article():
        reader = new_page(viewport={"width": 900, "height": 2400})  # a new context, so nothing comes from a cache
        reader.goto(newspaper)
        found = []
        for frame in (iframe.content_frame for iframe in reader.locator("iframe").all()):
            ribbons = frame.locator(".focusable_ribbons path")
            expect(ribbons.first).to_be_attached()
            assert 350 < frame.locator("svg.marks").bounding_box()["width"] <= 420
            found.append([ribbon.get_attribute("aria-label") for ribbon in ribbons.all()])
        assert reader.context.cookies() == []
        return found

    pinned, latest = read_article()
    assert pinned == latest
    site.ok("ingest", "story", *files[2:], "--public")
    pinned_later, latest_later = read_article()
    assert pinned_later == pinned != latest_later


def embed_codes(page, path):
    """For the site's embed, and for the chart's own file."""
    page.goto(path)
    return [page.locator("textarea", has_text="<iframe").nth(number).input_value() for number in (0, 1)]


def spare_height(iframe):
    """The room in a frame, less what its chart takes."""
    expect(iframe.content_frame.locator("svg.marks")).to_be_visible()
    return iframe.bounding_box()["height"] - iframe.content_frame.locator("body").bounding_box()["height"]


@pytest.mark.parametrize("width", [390, 900])
@pytest.mark.usefixtures("site_with_babel")
def test_an_embed_fits_its_frame_and_nearly_so_if_its_script_is_stripped(
    used_page, new_page, newspaper, tmp_path, width
):
    paths = ["/d/babel/language-matrix/?exclude=en&same=0&min_share=0.5", "/d/demo/chord/", "/d/demo/top-libraries/"]
    article = "".join(embed_codes(used_page, path)[0] for path in paths).replace(' loading="lazy"', "")
    (tmp_path / "index.html").write_text(article)
    (tmp_path / "stripped.html").write_text(re.sub("<script>.*?</script>", "", article))
    reader = new_page(viewport={"width": width, "height": 4000})
    reader.goto(f"{newspaper}/stripped.html")
    spare = [spare_height(frame) for frame in reader.locator("iframe").all()]
    assert len(spare) == 3
    assert 0 <= min(spare) <= max(spare) < 120

    reader.goto(newspaper)
    for frame in reader.locator("iframe").all():
        wait_until(lambda frame=frame: 0 <= spare_height(frame) <= 1)
    closed = frame.bounding_box()["height"]
    frame.content_frame.get_by_text("Notes", exact=True).click()
    wait_until(lambda: frame.bounding_box()["height"] > closed and 0 <= spare_height(frame) <= 1)


def test_a_charts_own_file_works_from_disk_and_in_a_sandboxed_frame_with_no_network(
    page, new_page, newspaper, tmp_path
):
    code = embed_codes(page, "/d/demo/chord/?same=0&exclude=en")[1]
    ribbons = page.locator(".focusable_ribbons path")
    expect(ribbons.first).to_be_attached()
    said = [ribbon.get_attribute("aria-label") for ribbon in ribbons.all()]
    page.locator("summary", has_text="Download").first.click()
    with page.expect_download() as started:
        page.get_by_role("link", name="HTML").click()
    started.value.save_as(file := tmp_path / started.value.suggested_filename)
    (tmp_path / "index.html").write_text(code.replace("<iframe", '<iframe sandbox="allow-scripts"'))

    reader, asked = new_page(offline=True), []
    reader.on("request", lambda request: asked.append(request.url))
    reader.goto(file.as_uri())
    reader.locator(".focusable_ribbons path").first.focus()
    expect(reader.locator(".tip")).to_have_text(said[0])
    assert [one.get_attribute("aria-label") for one in reader.locator(".focusable_ribbons path").all()] == said
    assert (asked, reader.faults) == ([file.as_uri()], [file.as_uri()])
    reader.faults.clear()

    reader.context.set_offline(False)
    reader.goto(newspaper)
    wait_until(lambda: 0 <= spare_height(reader.locator("iframe")) <= 1)
    assert {url.partition("//")[2].partition("/")[0] for url in asked[1:]} == {newspaper.partition("//")[2]}
