from playwright.sync_api import expect


def test_a_wide_table_says_so_keeps_its_links_whole_and_has_no_towering_rows(new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto("/d/demo/scripts/files/?having=jquery.min.js")
    examples, companions = (
        page.locator(f"[data-part='table {title}']") for title in ("Example pages", "What else they load")
    )
    expect(examples.get_by_text("Scroll sideways")).to_be_visible()
    assert max(row.bounding_box()["height"] for row in examples.locator("tbody tr").all()) < 120
    link, room = companions.get_by_text("without").first.bounding_box(), companions.locator(".scroller").bounding_box()
    assert link["x"] + link["width"] <= room["x"] + room["width"] + 1

    page.set_viewport_size({"width": 1280, "height": 800})
    expect(examples.get_by_text("Scroll sideways")).to_be_hidden()
