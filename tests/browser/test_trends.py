import re
from itertools import pairwise

from playwright.sync_api import expect

from tests.support.random_crawls import random_crawl
from tests.support.trends import YEARS, dated_file


def test_a_trend_is_built_embedded_and_agrees_with_each_datasets_own_table(site, new_page, newspaper, tmp_path):
    for seed, (name, day) in enumerate(YEARS.items()):
        site.ok("ingest", name, dated_file(random_crawl(seed, shards=1), day, tmp_path), "--public")
    author = new_page(permissions=["clipboard-read", "clipboard-write"], viewport={"width": 390, "height": 900})
    author.goto("/d/autumn/compare/")
    for name in ("spring", "frost"):
        author.get_by_label(name).press("Space")
    expect(author).to_have_url(re.compile(r"\?with=frost,spring&"))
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
    assert "with=frost@1,spring@1" in code
    (tmp_path / "index.html").write_text(f'<div style="width: 420px">{code}</div>')

    reader = new_page()
    reader.goto(newspaper)
    points = reader.frame_locator("iframe").locator(".focusable path")
    expect(points).to_have_count(3)
    embedded = [point.get_attribute("aria-label") for point in points.all()]
    for (name, day), said in zip(YEARS.items(), embedded, strict=True):
        reader.goto(f"/d/{name}/tables/libraries/?q=jquery")
        own = dict(zip(*(reader.locator(cell).all_inner_texts() for cell in ("th", "td")), strict=True))
        share, low, high = (own[f"share of pages{end}"] for end in ("", ", low", ", high"))
        figures = f"{share}; 95% interval {low} to {high}"
        assert said == f"jQuery, {name} ({day}): {figures}"
