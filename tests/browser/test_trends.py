import re
from itertools import pairwise

from playwright.sync_api import expect

from tests.support.in_process import write_files
from tests.support.random_crawls import random_crawl, shard_files

YEARS = ["2016", "2019", "2024"]


def test_a_trend_is_built_embedded_and_agrees_with_each_datasets_own_table(site, new_page, newspaper, tmp_path):
    for year in YEARS:
        files = write_files(tmp_path / year, shard_files(random_crawl(int(year), shards=1), "wat"))
        site.ok("ingest", f"harvest-{year}", *files, "--public")
    author = new_page(permissions=["clipboard-read", "clipboard-write"], viewport={"width": 390, "height": 900})
    author.goto("/d/harvest-2019/compare/")
    for year in ("2024", "2016"):
        author.get_by_label(f"harvest-{year}").press("Space")
    expect(author).to_have_url(re.compile(r"\?with=harvest-2016,harvest-2024&"))
    names = author.locator("[data-chart=language-trend] .names text")
    expect(names).to_have_count(6)
    boxes = [name.bounding_box() for name in names.all()]
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))
    assert max(box["x"] + box["width"] for box in boxes) < 390

    author.get_by_label("Library", exact=True).fill("jquery")
    author.keyboard.press("Enter")
    chart = author.locator("[data-part='chart library-trend']")
    expect(chart.get_by_role("heading")).to_have_text("jQuery over time")
    chart.get_by_text("Embed", exact=True).click()
    chart.get_by_role("button", name="Copy", exact=True).click()
    expect(chart.get_by_role("button", name="Copied")).to_be_visible()
    code = author.evaluate("navigator.clipboard.readText()")
    assert "with=harvest-2016@1,harvest-2024@1" in code
    (tmp_path / "index.html").write_text(f'<div style="width: 420px">{code}</div>')

    reader = new_page()
    reader.goto(newspaper)
    points = reader.frame_locator("iframe").locator(".focusable path")
    expect(points).to_have_count(3)
    embedded = [point.get_attribute("aria-label") for point in points.all()]
    for year, said in zip(YEARS, embedded, strict=True):
        reader.goto(f"/d/harvest-{year}/tables/libraries/?q=jquery")
        own = dict(zip(*(reader.locator(cell).all_inner_texts() for cell in ("th", "td")), strict=True))
        figures = f"{own['page share']}; 95% interval {own['page share low']} to {own['page share high']}"
        assert re.fullmatch(rf"jQuery, harvest-{year} \(.*\): {re.escape(figures)}", said)
