"""A value in a table offers to filter it: to a pointer, to a keyboard and to a finger."""

import re

from playwright.sync_api import expect

HOSTS = "/d/demo/tables/hosts/?sort=-pages"


def offers(page):
    return page.get_by_role("button", name="Only rows with language: ")


def test_an_offer_shows_under_the_pointer_and_the_filter_can_be_removed(page):
    page.goto(HOSTS)
    expect(offers(page)).to_have_count(0)
    cell = page.locator("td.language").first
    language = cell.inner_text()
    cell.hover()
    offers(page).click()
    expect(page).to_have_url(re.compile("sort=-pages&only=language"))
    assert set(page.locator("td.language").all_inner_texts()) == {language}
    page.get_by_role("link", name=f"Remove language: {language}").click()
    expect(page).to_have_url(re.compile("sort=-pages$"))
    expect(page.locator(".field [name=only]")).to_have_value("")


def test_a_box_shows_every_offer_to_a_keyboard_and_on_a_phone(page, new_page):
    page.goto(HOSTS)
    page.get_by_label("Pick values").press("Space")
    offers(page).first.press("Enter")
    expect(page.get_by_role("link", name="Remove language: ")).to_be_visible()

    phone = new_page(viewport={"width": 390, "height": 800}, has_touch=True, is_mobile=True)
    phone.goto(HOSTS)
    phone.get_by_label("Pick values").tap()
    expect(offers(phone)).to_have_count(50)
    offers(phone).first.tap()
    expect(phone.get_by_role("link", name="Remove language: ")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
