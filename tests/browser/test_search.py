import re

from playwright.sync_api import expect


def test_a_newcomer_types_a_language_and_reaches_its_page_and_another_datasets(page):
    page.goto("/d/demo/scripts/")
    page.get_by_role("searchbox", name="Find in the atlas").press_sequentially("dutc")
    expect(page.locator("datalist option").first).to_have_attribute("value", "Dutch")
    page.keyboard.type("h\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Dutch")
    page.get_by_role("link", name="All answers").click()
    page.get_by_role("link", name="paper", exact=True).click()
    expect(page).to_have_url(re.compile("/d/paper/languages/nl/"))


def test_a_way_in_the_table_of_questions_opens_on_its_cost(page):
    page.goto("/")
    page.get_by_role("row", name="Who links to a domain?").get_by_role("link").click()
    expect(page.locator(".offers > li:target")).to_be_in_viewport()
    expect(page.locator(".offers > li:target")).to_contain_text("10 to 26 GB")
