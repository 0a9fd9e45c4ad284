"""A page that updates leaves its reader where they were."""

import re

from playwright.sync_api import expect


def test_focus_stays_after_next_and_after_a_sort_and_skipping_fetches_nothing(page):
    page.goto("/d/demo/tables/hosts/")
    for link, address in ((page.get_by_role("link", name="Next"), "page=2"), (page.locator("th a").first, "sort=host")):
        link.press("Enter")
        expect(page).to_have_url(re.compile(address))
        expect(link).to_be_focused()

    asked = []
    page.on("request", lambda request: request.resource_type == "fetch" and asked.append(request.url))
    page.get_by_role("link", name="Skip to the content").press("Enter")
    expect(page.locator("main")).to_be_focused()
    page.evaluate("fetch('/healthz')")  # whatever the link set off has been asked for before this
    assert [url.rpartition("/")[2] for url in asked] == ["healthz"]


def test_a_page_that_polls_keeps_its_open_menu_and_its_focus(page):
    rounds = []

    def changing(route):
        rounds.append(route.request.url)
        answer = route.fetch()
        marked = f'id="overview" class="stack" data-swap data-poll data-round="{len(rounds)}"><p>Round {len(rounds)}</p'
        route.fulfill(response=answer, body=re.sub('id="overview"[^>]*', marked, answer.text()))

    page.route(re.compile("/d/demo/$"), changing)
    page.goto("/d/demo/")
    menu = page.locator("summary", has_text="Cite").first
    menu.press("Enter")
    expect(page.get_by_text(f"Round {len(rounds) + 1}")).to_be_visible()
    expect(menu).to_be_focused()
    expect(page.get_by_label("BibTeX").first).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")


def test_escape_closes_a_menu_and_gives_it_the_focus(page):
    page.goto("/d/demo/chord/")
    menu = page.locator("summary", has_text="Cite").first
    menu.press("Enter")
    page.get_by_label("BibTeX").press("Escape")
    expect(page.get_by_label("BibTeX")).to_be_hidden()
    expect(menu).to_be_focused()


def test_arrows_move_through_a_matrix_by_direction(page):
    def pair_after(key):
        page.keyboard.press(key)
        return page.evaluate("document.activeElement.ariaLabel").partition(":")[0]

    page.goto("/d/paper/language-matrix/")
    page.locator(".focusable path[aria-label^='German to English']").focus()
    keys = ["ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowUp", "ArrowDown"]
    assert list(map(pair_after, keys)) == [
        *("German to Dutch", "German to English", "German to English"),
        *("Dutch to German", "German to Dutch"),
    ]
