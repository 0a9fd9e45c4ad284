"""What is typed applies before any click, and after Back."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.in_process import parse_csv

START = "/d/demo/languages/?same=0"
WITHOUT_ENGLISH = re.compile("exclude=en")


@pytest.fixture
def page(new_page):
    """With `en` typed in Leave out, and the cursor still there."""
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(START)
    expect(english(page)).to_be_visible()
    retype(page, "en")
    return page


def retype(page, text):
    page.get_by_label("Leave out").click(click_count=3)
    page.keyboard.type(text)


def part(page, name):
    return page.locator(f"[data-part='{name}']")


def english(page):
    return page.locator("[data-chart=chord] text", has_text="English")


def download(page, link, **options):
    with page.expect_download() as started:
        link.click(**options)
    return started.value


def test_every_download_has_the_typed_filter(page):
    csv = part(page, "table Language pairs").get_by_role("link", name="CSV")
    # A slow click, during which the update arrives, must not be lost.
    for code, delay in (("en", 0), ("fr", 900)):
        retype(page, code)
        saved = parse_csv(download(page, csv, delay=delay).path().read_bytes())
        assert {row["target"] for row in saved} & {"en", "fr"} == {"en", "fr"} - {code}
    chord = part(page, "chart chord")
    for code, kind in (("de", "JSON"), ("es", "SVG")):
        retype(page, code)
        chord.get_by_text("Download", exact=True).click()
        assert f"exclude={code}" in download(page, chord.get_by_role("link", name=kind)).url


def test_copy_link_embed_and_cite_have_the_typed_filter(page):
    matrix = part(page, "chart language-matrix")
    matrix.get_by_role("button", name="Copy link").click()
    expect(matrix.get_by_role("button", name="Copied")).to_be_visible()
    assert re.search("language-matrix/.*exclude=en", page.evaluate("navigator.clipboard.readText()"))
    for code, menu in (("fr", "Embed"), ("de", "Cite")):
        retype(page, code)
        matrix.get_by_text(menu, exact=True).click()
        shown = matrix.locator(".menu > details[open] textarea").first
        expect(shown).to_be_visible()
        assert f"exclude={code}" in shown.input_value()


def test_links_and_marks_lead_on_with_the_typed_filter(page):
    languages = part(page, "table Languages")
    page.get_by_text("Each language's links in and out").click()
    languages.get_by_role("link", name="German").click()
    expect(page).to_have_url(re.compile("/languages/de/.*exclude=en"))
    before = page.locator("#finding").inner_text()
    page.get_by_text("Its links in figures").click()
    retype(page, "fr")
    part(page, "table Outgoing").get_by_role("link", name="Full table").click()
    expect(page).to_have_url(re.compile("/tables/language-pairs/.*exclude=fr"))
    retype(page, "es")
    page.get_by_role("link", name="times the usual").click()
    expect(page).to_have_url(re.compile("(?=.*exclude=es).*sort=-lift"))

    page.goto("/d/demo/languages/de/?same=0&exclude=en")
    expect(page.locator("#finding")).to_have_text(before)
    retype(page, "fr")
    page.keyboard.press("Enter")
    expect(page.locator("#finding")).not_to_have_text(before)

    page.goto(START)
    page.get_by_text("Each language's links in and out").click()
    retype(page, "en")
    page.locator("[data-chart=language-balance] path[aria-label^='German, Incoming']").click()
    expect(page).to_have_url(re.compile("/languages/de/.*exclude=en"))


def test_a_link_opened_in_a_new_tab_has_the_typed_filter(page):
    for code, click in (("en", {"modifiers": ["ControlOrMeta"]}), ("fr", {"button": "middle"})):
        retype(page, code)
        with page.context.expect_page() as opened:
            part(page, "chart chord").get_by_role("link", name="Table").click(**click)
        expect(opened.value).to_have_url(re.compile(f"exclude={code}"))


def test_a_refused_filter_holds_back_a_download_but_not_the_way_out(page):
    downloads = []
    page.on("download", lambda started: downloads.append(started))
    retype(page, "elvish")
    part(page, "table Language pairs").get_by_role("link", name="CSV").click()
    expect(page.get_by_role("alert")).to_contain_text("is not a language")
    page.get_by_role("link", name="Overview").click()
    expect(page).to_have_url("/d/demo/")
    assert downloads == []
    assert all("400" in fault for fault in page.faults)
    page.faults.clear()


@pytest.mark.parametrize("leaving", ["by a link", "by the address bar"])
def test_fields_and_figures_agree_after_back(page, leaving):
    if leaving == "by a link":
        page.get_by_role("link", name="Overview").click()
        expect(page).to_have_url("/d/demo/")
    else:
        page.goto("/d/demo/")
    page.go_back()
    expect(page.get_by_label("Leave out")).to_have_value(re.compile("^(en|English)$"))  # as typed, or as served
    expect(page).to_have_url(WITHOUT_ENGLISH)
    expect(part(page, "chart chord")).to_contain_text("without English")


def test_back_within_the_page_drops_what_was_typed_and_not_applied(page):
    page.keyboard.press("Enter")
    expect(page).to_have_url(WITHOUT_ENGLISH)
    retype(page, "fr")
    page.go_back()
    expect(page.get_by_label("Leave out")).to_have_value("")
    expect(english(page)).to_be_visible()
    assert "exclude" not in download(page, part(page, "table Language pairs").get_by_role("link", name="CSV")).url
