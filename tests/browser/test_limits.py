"""What keeps crawlers and large forms in bounds leaves a reader's way open."""

import re

from playwright.sync_api import expect

from explorer.server.form_limits import MOST_BYTES, TOO_LARGE


def test_a_list_that_is_too_large_is_not_sent_and_the_form_keeps_what_was_typed(staff_page):
    page, posted = staff_page, []
    page.goto("/admin/ingest/dataset/add-slice/")
    page.on("request", lambda request: request.method == "POST" and posted.append(request))
    upload = page.get_by_label("Or a file of domains")
    upload.set_input_files({"name": "top.csv", "mimeType": "text/csv", "buffer": b"x" * MOST_BYTES})
    page.get_by_label("Slice of").select_option("demo")
    expect(page.get_by_role("alert")).to_have_text(TOO_LARGE)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_label("Slice of")).to_have_value("demo")
    assert posted == []

    upload.set_input_files({"name": "few.csv", "mimeType": "text/csv", "buffer": b"a.org\nb.org\n"})
    expect(page.locator("#estimate")).to_contain_text("From demo")
    expect(page.get_by_role("alert", include_hidden=True)).to_have_text("")


def test_a_search_is_narrowed_from_its_table(page):
    page.goto("/d/demo/scripts/libraries/?having=jQuery")
    button = page.get_by_role("button", name=re.compile("^without ")).first
    library = button.get_attribute("aria-label").removeprefix("without ")
    button.click()
    expect(page.get_by_label("And none of")).to_have_value(library)
    expect(page.get_by_label("With all of")).to_have_value("jQuery")
