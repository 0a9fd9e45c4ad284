import re

from playwright.sync_api import expect

from tests.support.in_process import parse_csv
from tests.support.web_graphs import CRAWL


def test_staff_sample_one_language_open_it_and_take_a_slice(staff_page):
    page = staff_page
    page.goto("/admin/ingest/dataset/add/")
    page.get_by_role("link", name="Choose sites").click()
    page.get_by_label("Name").fill("german")
    page.get_by_text("More", exact=True).click()
    page.get_by_label("Crawl:", exact=True).select_option(CRAWL)
    page.get_by_label("Language").fill("German")
    page.get_by_label("Sites:", exact=True).fill("20")
    expect(page.locator("#estimate")).to_contain_text("about 80 requests")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#chosen")).to_contain_text("up to 3 pages in German from each of 20 domains")
    expect(page.locator("[data-part='chart language-partners']")).to_contain_text("Whom German links to")

    page.go_back()
    page.get_by_role("link", name="Take a slice").click()
    page.get_by_label("Name").fill("some-german")
    listed = "".join(f"site{number}.de\n" for number in range(30))
    page.get_by_label("Or a file of domains").set_input_files(
        {"name": "sites.csv", "mimeType": "text/csv", "buffer": listed.encode()}
    )
    expect(page.locator("#estimate")).to_contain_text("From german, it will hold the pages on listed domains")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#chosen")).to_contain_text("a slice: only the pages on listed domains")


def test_a_visitor_runs_a_study_and_opens_both_network_views(page):
    page.goto("/d/demo/graph/")
    page.get_by_label("Sample sizes").fill("1,2,4")
    page.get_by_text("More", exact=True).first.click()
    page.get_by_label("Seed").fill("42")
    page.get_by_role("button", name="Run the study").click()
    expect(page.locator("[data-chart=growth] .focusable path")).to_have_count(3)
    expect(page.locator("#results")).to_contain_text("too few sizes")

    page.get_by_role("link", name="See the graph in 2D and 3D").click()
    expect(page.frame_locator("iframe.network").locator(".node")).to_have_count(300)
    globe = page.locator("[data-chart=communities-3d]")
    expect(globe.locator(".focusable path")).to_have_count(300)
    site, link = globe.locator(".focusable path[aria-label^='facebook.com']"), globe.locator("line").first
    for control, value in (("Turn", "120"), ("Zoom", "2")):
        before = site.get_attribute("transform"), link.get_attribute("transform")
        globe.get_by_label(control).fill(value)
        expect(site).not_to_have_attribute("transform", before[0])
        expect(link).not_to_have_attribute("transform", before[1])


def test_the_network_has_the_colours_of_the_3d_view(page):
    page.goto("/d/demo/graph/1/networks/")
    in_3d = page.locator("[data-chart=communities-3d] .focusable path[aria-label^='facebook.com']")
    in_2d = page.frame_locator("iframe.network").locator(".node", has_text="facebook.com").locator(".node-shape")
    expect(in_2d).to_have_css("fill", in_3d.evaluate("mark => getComputedStyle(mark).fill"))


def test_the_networks_follow_the_theme_show_directions_and_lead_to_a_site(page):
    page.goto("/d/demo/graph/1/networks/")
    frame = page.frame_locator("iframe.network")
    site = frame.locator(".node", has_text="facebook.com")
    for paper in ("rgb(255, 255, 255)", "rgb(26, 31, 39)"):
        expect(page.locator(".panel").first).to_have_css("background-color", paper)
        expect(frame.locator("#graphContainer")).to_have_css("background-color", paper)
        expect(site.locator("text")).to_have_css("fill", page.evaluate("getComputedStyle(document.body).color"))
        page.get_by_role("button", name="Light / dark").click()
    links, globe = frame.locator(".link").count(), page.locator("[data-chart=communities-3d]")
    expect(frame.locator(".link[marker-end^='url(#arrow-']")).to_have_count(links)
    expect(globe.locator(".arrows path")).to_have_count(links)

    site.locator(".node-shape").click()
    page.get_by_role("link", name="Open the page of facebook.com").click()
    expect(page).to_have_url(re.compile("/d/demo/domains/facebook.com/$"))
    page.go_back()
    globe.locator(".focusable path[aria-label^='facebook.com']").press("Enter")
    expect(page).to_have_url(re.compile("/d/demo/domains/facebook.com/$"))


def test_a_search_for_three_libraries_is_completed_narrowed_and_exported(page):
    page.goto("/d/demo/scripts/libraries/")
    page.get_by_label("With all of").press_sequentially("JQUERY, boots")
    expect(page.locator("datalist option:only-child")).to_have_attribute("value", "JQUERY, Bootstrap")
    page.get_by_label("With all of").fill("JQUERY, bootstrap")
    page.get_by_label("And none of").fill("swiper")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#finding")).to_contain_text("loaded jQuery and Bootstrap but not Swiper")

    with page.expect_download() as download:
        page.locator(".listing", has_text="What else they load").get_by_role("link", name="CSV").click()
    saved = parse_csv(download.value.path().read_bytes())
    expect(page.locator("#finding")).to_contain_text(f", {int(saved[0]['matching_pages']):,} of the")
    assert not {"jQuery", "Bootstrap", "Swiper"} & {row["library"] for row in saved}

    page.get_by_role("button", name=f"with {saved[0]['library']}", exact=True).click()
    expect(page.locator("#finding")).to_contain_text(f", {int(saved[0]['pages']):,} of the")


def test_old_results_do_not_stay_under_a_refused_search_and_the_switch_keeps_the_language(new_page):
    page = new_page()
    page.goto("/d/demo/scripts/libraries/?having=jQuery&language=de")
    answers = [page.locator("#finding"), page.get_by_role("heading", name="What else they load")]
    for typed, problem in (("jquery bootstrap", "Put commas between names: jQuery, Bootstrap."), ("jQuery", "")):
        page.get_by_label("With all of").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator("[data-problem]")).to_contain_text(problem)
        for answer in answers:
            expect(answer).to_be_visible(visible=not problem)
    assert ["400" in fault for fault in page.faults] == [True]
    page.faults.clear()
    page.get_by_role("link", name="Files", exact=True).click()
    expect(page).to_have_url(re.compile(r"/scripts/files/\?language=German$"))


def test_the_tabs_work_over_a_refused_name(page):
    page.goto("/d/demo/scripts/libraries/")
    page.get_by_label("With all of").fill("no such thing")
    page.keyboard.press("Enter")
    expect(page.locator("[data-problem]")).to_contain_text("No rule and no page knows")
    page.get_by_role("link", name="Known risks").click()
    expect(page).to_have_url(re.compile("/scripts/risk/$"))
    assert all("400" in fault for fault in page.faults)
    page.faults.clear()


def test_a_field_that_was_just_left_waits_for_the_next(page):
    page.clock.install()
    page.goto("/d/demo/scripts/libraries/")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))
    page.get_by_label("With all of").press_sequentially("jQuery")
    page.keyboard.press("Tab")
    page.keyboard.type("R")
    page.clock.run_for(5000)
    page.clock.resume()
    page.keyboard.type("eact\n")
    expect(page.locator("#finding")).to_contain_text("jQuery but not React")  # and no request was refused


def test_the_reason_for_a_refused_study_is_in_view_and_no_older_result_is(new_page):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto("/d/demo/graph/")
    page.get_by_label("Sample sizes").fill("1,999")
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("alert")).to_contain_text("999 files is more than")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(page.locator(".finding:visible, [data-chart]")).to_have_count(0)
    assert page.faults.pop().endswith("400 (Bad Request)")
