from playwright.sync_api import expect

from tests.support.in_process import write_files
from tests.support.random_crawls import random_crawl, shard_files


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
    site.ok("ingest", "story", *files[2:])
    pinned_later, latest_later = read_article()
    assert pinned_later == pinned != latest_later
