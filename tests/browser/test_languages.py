import re

import pytest
from playwright.sync_api import expect

from tests.support.in_process import parse_csv

RIBBONS = "[data-chart=chord] .focusable_ribbons path"


def test_a_threshold_moves_ribbons_rows_and_the_csv_together_and_back_undoes_it(page):
    page.goto("/d/demo/")
    page.get_by_role("link", name="Which languages link to which").click()
    pairs = page.locator(".listing", has=page.get_by_role("heading", name="Language pairs"))
    total = int(pairs.locator(".count").inner_text().split(" of ")[1])
    expect(page.locator(RIBBONS)).to_have_count(total)
    page.evaluate("window.notReloaded = true")

    page.get_by_role("slider").fill("17")
    expect(page).to_have_url(re.compile("min_share=17"))
    with page.expect_download() as download:
        pairs.get_by_role("link", name="CSV").click()
    saved = parse_csv(download.value.path().read_bytes())
    assert 0 < len(saved) < total
    assert all(float(row["pair_share"]) >= 17 for row in saved)
    expect(page.locator(RIBBONS)).to_have_count(len(saved))
    expect(pairs.locator("tbody tr")).to_have_count(len(saved))

    page.go_back()
    expect(page.locator(RIBBONS)).to_have_count(total)
    expect(page.get_by_role("slider")).to_have_value("0")
    assert page.evaluate("window.notReloaded")


def test_the_keyboard_reaches_a_ribbon_and_the_evidence_behind_it(page):
    page.goto("/d/demo/languages/?same=0&ribbons=100")  # so that the last is a pair's own, and not a group
    page.locator("[data-chart=chord] [tabindex='0']").focus()
    page.keyboard.press("ArrowLeft")
    last = page.locator(RIBBONS).last
    expect(last).to_be_focused()
    expect(page.locator(".tip")).to_have_text(last.get_attribute("aria-label"))
    expect(page.locator(RIBBONS).first).to_have_attribute("opacity", "0.1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Top linked hosts")).to_be_visible()


@pytest.mark.usefixtures("site_with_babel")
def test_one_click_sets_the_papers_filters(page):
    page.goto("/d/babel/languages/")
    page.get_by_role("link", name="The paper's matrix").click()
    expect(page.get_by_label("Leave out")).to_have_value("English")
    expect(page.locator("[data-chart=chord] text", has_text="German")).to_be_visible()
    expect(page.locator("[data-chart=chord] text", has_text="English")).to_have_count(0)


def test_more_holds_the_other_fields_and_says_which_are_in_use(page):
    page.goto("/d/demo/languages/?same=1")
    more = page.locator(".more summary")
    expect(page.locator("form.filters .field:visible")).to_have_count(3)
    more.press("Enter")
    page.locator("[name=min_count]").fill("30")
    expect(more).to_have_text(re.compile(r"More \(.*: 30\)"))
    expect(page.locator("[name=min_count]")).to_be_focused()
    page.get_by_label("Leave out").press_sequentially("English, ger")
    expect(page.locator("datalist option")).to_have_count(1)  # those for fewer letters may come first
    expect(page.locator("datalist option")).to_have_attribute("value", "English, German")


def test_a_caption_is_two_lines_and_its_notes_lead_to_the_methods(page):
    page.goto("/d/demo/top-libraries/")
    for line in (".figure .note", "figcaption"):
        assert page.locator(line).bounding_box()["height"] < 25
    page.get_by_text("Notes", exact=True).click()
    expect(page.get_by_text("A whisker is the 95% interval.")).to_be_visible()
    page.get_by_role("link", name="How it is measured").click()
    expect(page.locator("details[open]").get_by_text("domain_share", exact=True)).to_be_visible()


def test_a_bad_filter_is_explained_beside_the_form(page):
    page.goto("/d/demo/languages/")
    page.get_by_label("Leave out").fill("elvish")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Leave out: “elvish” is not a language")
    assert all("400" in fault for fault in page.faults)
    page.faults.clear()


def test_filters_tables_and_charts_work_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/d/demo/languages/")
    page.get_by_label("Focus").fill("uk")
    page.get_by_role("button", name="Apply").click()
    for row in page.locator(".listing").first.locator("tbody tr").all():
        expect(row).to_contain_text("Ukrainian")
    chart = page.locator("[data-chart=chord] img")
    expect(chart).to_have_attribute("src", re.compile("focus=uk"))
    page.wait_for_load_state()  # the image has no height until the server has drawn it
    assert chart.bounding_box()["height"] > 300
