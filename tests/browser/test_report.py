"""The report as a file on someone's disk, on screen and on paper."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations

LIGHT_INK, DARK_INK = "rgb(29, 36, 48)", "rgb(231, 234, 239)"
ON_PAPER = {"widths": ["560"], "drawn": True, "ink": LIGHT_INK, "folded": 0}

_STATE = """() => ({
  widths: [...new Set([...document.querySelectorAll(".chart.chord svg")].map((svg) => svg.getAttribute("width")))],
  drawn: [...document.querySelectorAll(".chart")].every((chart) => chart.querySelector('[class*="focusable"] path')),
  ink: document.querySelector(".chart.chord text").getAttribute("fill"),
  folded: document.querySelectorAll("details:not([open])").length,
})"""


def printed(page):
    """This listener is heard after the report's own, and before the sheets are laid out."""
    page.evaluate(f'addEventListener("beforeprint", () => (window.onPaper = ({_STATE})()))')
    page.pdf()
    return page.evaluate("onPaper")


@pytest.fixture
def reader(site, new_page, tmp_path):
    """On a dark phone with no network."""
    (file := tmp_path / "report.html").write_bytes(site.ok("export", "demo", "report.html"))
    page = new_page(offline=True, viewport={"width": 390, "height": 800}, color_scheme="dark")
    page.goto(file.as_uri())
    expect(page.locator(".chart.loading")).to_have_count(0)
    yield page
    assert page.faults == [file.as_uri()]  # which is all that it asked for
    page.faults.clear()


def test_it_is_read_with_no_network_and_printed_in_black_at_the_width_of_paper(reader):
    on_screen = reader.evaluate(_STATE)
    assert (on_screen["drawn"], on_screen["ink"], on_screen["widths"]) == (True, DARK_INK, ["358"])
    assert reader.locator(".chart").count() > 8
    assert reader.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_violations(reader) == []
    reader.locator("nav").get_by_role("link", name="Methods").click()
    expect(reader.locator("#methods")).to_be_in_viewport()

    assert printed(reader) == ON_PAPER
    expect(reader.locator(".chart.chord text").first).to_have_attribute("fill", DARK_INK)
    assert reader.evaluate(_STATE) == on_screen


def test_the_sites_sandbox_lets_it_be_followed_and_printed(page):
    page.goto("/d/paper/report.html")
    page.locator("#figure-1").get_by_role("link", name="1").click()
    expect(page.locator("#caveat-1")).to_be_in_viewport()
    assert (page.evaluate("origin"), printed(page)) == ("null", ON_PAPER)
