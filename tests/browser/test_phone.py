import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

CUT_NUMBERS = """(chart) => {
  const edges = [chart, chart.querySelector(".left_cover path")].map((one) => one.getBoundingClientRect().right);
  const isCut = ({ left, right }) => edges.some((edge) => left < edge - 1 && edge + 1 < right);
  const shown = [...chart.querySelectorAll(".numbers text:not([opacity='0'])")];
  return shown.filter((text) => isCut(text.getBoundingClientRect())).map((text) => text.textContent);
}"""


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 390, "height": 800}, has_touch=True)


def is_whole_in(inner, outer):
    thing, room = inner.bounding_box(), outer.bounding_box()
    return room["x"] - 1 <= thing["x"] and thing["x"] + thing["width"] <= room["x"] + room["width"] + 1


def test_a_wide_table_says_so_shows_its_links_and_doubts_and_has_no_towering_rows(phone):
    phone.goto("/d/demo/scripts/files/?having=jquery.min.js")
    companions = phone.locator("[data-part='table What else they load']")
    assert is_whole_in(companions.get_by_text("without").first, companions.locator(".scroller"))
    phone.goto("/d/demo/scripts/files/?having=jquery.min.js&show=examples")
    assert max(row.bounding_box()["height"] for row in phone.locator(".listing tbody tr").all()) < 150

    phone.goto("/d/demo/tables/languages/")
    hint = phone.get_by_text("Scroll sideways")
    expect(hint).to_be_visible()
    phone.set_viewport_size({"width": 1400, "height": 800})
    expect(hint).to_be_hidden()
    phone.set_viewport_size({"width": 390, "height": 800})
    phone.goto("/d/demo/tables/language-pairs/?sort=domains")
    row = phone.locator("tbody tr").first
    remarks = [row.locator(".badge", has_text="thin"), row.get_by_role("link", name="evidence")]
    assert all(is_whole_in(remark, phone.locator(".scroller")) for remark in remarks)
    name = row.locator("td a").first.bounding_box()
    assert all(remark.bounding_box()["y"] >= name["y"] + name["height"] for remark in remarks)  # they cover no cell


@pytest.mark.parametrize("chart", ["babel/language-matrix/?exclude=en&same=0&min_share=2", "demo/library-matrix/"])
@pytest.mark.usefixtures("site_with_babel")
def test_a_heat_map_has_all_its_numbers_and_keeps_its_row_names_when_scrolled(phone, chart):
    phone.goto(f"/d/{chart}")
    drawn = phone.locator(".chart")
    expect(phone.locator(".figure").get_by_text("Scroll sideways")).to_be_visible()
    numbers = drawn.locator(".numbers text").all_text_contents()
    assert len(numbers) == drawn.locator(".focusable path[fill-opacity='1']").count() > 20
    assert all(re.fullmatch(r">?\d+", number) for number in numbers)
    assert drawn.evaluate(CUT_NUMBERS) == []
    drawn.evaluate("chart => (chart.scrollLeft = 47)")
    name = drawn.locator(".rows_kept_in_view text").first
    expect(name).to_be_visible()
    assert is_whole_in(name, drawn)
    assert drawn.evaluate(CUT_NUMBERS) == []
    drawn.evaluate("chart => scrollBy(0, chart.getBoundingClientRect().top + 150)")
    expect(drawn.locator(".columns_kept_in_view text").nth(5)).to_be_attached()
    assert all(0 <= one.bounding_box()["y"] < 120 for one in drawn.locator(".columns_kept_in_view text").all())
    phone.set_viewport_size({"width": 1280, "height": 800})
    expect(phone.locator(".figure").get_by_text("Scroll sideways")).to_be_hidden()


def test_a_first_tap_shows_the_value_and_a_second_opens_the_mark(phone):
    phone.goto("/d/demo/language-matrix/?same=0")
    first, other = (phone.locator(".focusable path").nth(number) for number in (0, 1))
    for cell in (other, first):
        cell.tap()
        expect(phone.locator(".tip")).to_have_text(f"{cell.get_attribute('aria-label')}Tap again to open")
    expect(phone).to_have_url(re.compile("language-matrix"))
    pair = first.get_attribute("aria-label").partition(":")[0].replace(" to ", " → ")
    first.tap()
    expect(phone.get_by_role("heading", level=1)).to_have_text(pair)


def test_lines_are_named_at_their_ends_and_no_name_covers_another(phone):
    phone.goto("/d/demo/site-traces/?study=1")
    names = phone.locator(".chart .names text")
    expect(names.nth(5)).to_be_visible()
    boxes = sorted((name.bounding_box() for name in names.all()), key=lambda box: box["y"])
    assert all(upper["y"] + upper["height"] <= lower["y"] for upper, lower in pairwise(boxes))
    assert all(is_whole_in(name, phone.locator(".chart")) for name in names.all())


@pytest.mark.parametrize(
    "chart", ["demo/chord/", "babel/chord/?same=0", "babel/chord/?exclude=en&ribbons=100&size=share"]
)
@pytest.mark.usefixtures("site_with_babel")
def test_a_chords_names_are_whole_and_large_enough(phone, chart):
    phone.goto(f"/d/{chart}")
    names = phone.locator(".chart text")
    expect(names.nth(10)).to_be_visible()
    assert min(names.evaluate_all("all => all.map((one) => parseFloat(one.getAttribute('font-size')))")) >= 10
    assert [name for name in names.all_text_contents() if "…" in name] == []
    assert all(is_whole_in(name, phone.locator(".chart svg")) for name in names.all())
