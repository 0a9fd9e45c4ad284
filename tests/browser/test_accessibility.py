import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# To preload imported style sheets, axe would inject styles, which the pages' policy refuses.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": {"assets": ["media"]}}
PAGES = [
    "/",
    "/methods/",
    "/search/?q=Basque",
    "/d/demo/languages/de/?searched=de",
    "/d/demo/",
    "/d/demo/languages/",
    "/d/demo/languages/?min_share=100",
    "/d/demo/languages/de/en/",
    "/d/demo/census/",
    "/d/demo/graph/",
    "/d/demo/graph/1/",
    "/d/demo/graph/1/networks/",
    "/d/demo/domains/facebook.com/",
    "/d/demo/scripts/",
    "/d/demo/scripts/libraries/?having=jquery",
    "/d/demo/scripts/library/?library=jQuery",
    "/d/demo/scripts/sites/?host=polyfill.io",
    "/d/demo/scripts/trust/?host=polyfill.io",
    "/d/demo/suffixes/",
    "/d/demo/compare/?other=paper",
    "/d/demo/compare/moves/?other=demo",
    "/d/demo/compare/?with=paper,demo@1&source=de",
    "/d/demo/tables/pages/",
    "/d/demo/growth/?axis=logk&curves=models",
    "/d/demo/chord/embed",
    "/d/paper/scripts/",
]


def serious_violations(page):
    expect(page.locator(".chart.loading")).to_have_count(0)
    expect(page.locator(".chart:not(:has(svg))")).to_have_count(0)
    return [
        (violation["id"], violation["nodes"][0]["html"][:200])
        for violation in Axe().run(page, options=AXE_OPTIONS).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("path", PAGES)
@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (390, "dark")])
def test_a_page_is_accessible_and_fits_its_screen(used_page, path, width, theme):
    page = used_page
    page.set_viewport_size({"width": width, "height": 850})
    page.emulate_media(color_scheme=theme)
    assert page.goto(path).status == 200
    page.evaluate("document.querySelectorAll('details.fold').forEach((fold) => (fold.open = true))")
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_error_page_and_open_menus_are_accessible(page):
    page.goto("/d/demo/chord/")
    for menu in ("More", "Notes", "Download", "Embed", "Cite", "Columns"):
        page.keyboard.press("Escape")
        page.locator("summary", has_text=menu).first.click()
        assert serious_violations(page) == []
    assert page.goto("/d/nothing/").status == 404
    assert serious_violations(page) == []
    assert page.faults.pop().endswith("404 (Not Found)")


@pytest.mark.parametrize(
    "path", ["", *(f"ingest/dataset/{end}" for end in ("", "add-sample/", "add-sites/", "add-web-graph/", "1/change/"))]
)
def test_an_admin_page_is_accessible(staff_page, path):
    staff_page.goto(f"/admin/{path}")
    assert serious_violations(staff_page) == []


def test_the_theme_can_be_switched_and_charts_follow(page):
    page.goto("/d/demo/chord/")
    label = page.locator(".chart text").first
    light = label.get_attribute("fill")
    page.get_by_role("button", name="Light / dark").click()
    expect(label).not_to_have_attribute("fill", light)
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
