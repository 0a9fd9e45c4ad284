"""A newcomer's way to real data, and the admin when things go wrong. Each has a site of its own, with no demo."""

import re
import shutil
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from ingest.commoncrawl.catalogue import draw_sample
from tests.support.archives import gzipped, response
from tests.support.cdx import Fetch, publish_crawl
from tests.support.in_process import write_files
from tests.support.installation import Installation
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.stand_in import StandIn, hold, refuse
from tests.support.statistics import random_statistics
from tests.support.web_graphs import publish_index

DATASETS = "/admin/ingest/dataset/"
CAPTURED = "2025-10-01T00:00:00Z"
PASSWORD = "a long first password"

# No setting moves the published tables.
_PROGRAM = """#!{python}
from explorer import cli, settings

settings.ATLAS_BABEL_URL = "{url}/counts.tsv"
settings.ATLAS_STATISTICS_URL = "{url}/languages.csv"
cli.main()
"""


@pytest.fixture
def common_crawl():
    server = StandIn()
    server.publish(shard_files(random_crawl(2), "wat"), "wat")
    yield server
    server.close()


@pytest.fixture
def site(tmp_path_factory, common_crawl, migrated_home):
    program = tmp_path_factory.mktemp("admin") / "crawl-atlas"
    program.write_text(_PROGRAM.format(python=sys.executable, url=common_crawl.url))
    program.chmod(0o700)
    home = shutil.copytree(migrated_home, program.with_name("home"))
    with Installation(home, str(program), ATLAS_CC_URL=common_crawl.url) as installation:
        installation.start()
        yield installation


@pytest.fixture
def arrival(chromium, site):
    """Where the printed link leads, and the cookies that it gives. This is the first click."""
    with chromium.new_context() as context:
        (page := context.new_page()).goto(site.sign_in_link)
        return page.url, context.storage_state()


@pytest.fixture
def page(new_page, arrival):
    (page := new_page(storage_state=arrival[1])).goto(arrival[0])
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()


def start_sample(page, name, files):
    page.goto(f"{DATASETS}add-sample/?name={name}&crawl=latest&kind=warc&detector=cld2&file_count={files}")
    press(page, "Start")


def expect_progress(page, words, *bar):
    expect(page.locator("#progress .atlas-summary")).to_contain_text(words)
    assert page.locator("progress").evaluate("bar => [bar.value, bar.max]") == list(bar)


def archive(host):
    return gzipped(response("<p>", f"http://{host}/{number}") for number in range(3))


def test_babel_2012_is_drawn_on_the_second_click(page, common_crawl, reference_data):
    counts = common_crawl.files["counts.tsv"] = (reference_data / "published" / "langDomains.tsv").read_bytes()
    expect(page.locator(".offers li", has_text="Babel 2012")).to_contain_text(f"{len(counts) // 1000} kB")
    press(page, "Import Babel 2012")
    expect(page.locator("[data-chart=chord] text", has_text="German")).to_be_visible()


def test_a_newcomer_sees_her_own_language_on_the_second_click(new_page, arrival, common_crawl):
    common_crawl.files["languages.csv"] = random_statistics()[0].encode()
    (page := new_page(storage_state=arrival[1], locale="cy-GB")).goto(arrival[0])
    press(page, "Import language statistics")
    expect(page.locator("[data-chart=language-timeline] text", has_text="Welsh")).to_be_visible()
    expect(page.locator("#finding")).to_contain_text("Welsh had")
    page.locator("input[name=language]").fill("German, French")
    page.keyboard.press("Enter")
    expect(page.locator("[data-chart=language-timeline] text", has_text="French")).to_be_visible()


def test_a_sample_is_drawn_on_the_third_click_and_its_cost_comes_first(page, common_crawl):
    press(page, "Take a sample")
    expect(page.locator("#estimate")).to_contain_text(re.compile(r"only staff will see.*4 of the 4 files.*MB", re.S))
    expect(page.locator("#estimate")).to_be_in_viewport(ratio=1)
    assert [request for request in common_crawl.requests if "/segments/" in request.path] == []
    press(page, "Start")
    expect(page.locator("[data-chart=chord] text", has_text="German")).to_be_visible()
    assert urlsplit(page.url).path == "/d/sample/languages/"
    page.go_back()
    expect_progress(page, "Finished.", 4, 4)

    publish_index(common_crawl, [("a.com", "eng")], "CC-MAIN-2025-47")
    del common_crawl.files[next(path for path in common_crawl.files if path.endswith("00001.zstd.parquet"))]
    press(page, "Add its directory")
    expect_progress(page, "The directory is incomplete.", 5, 6)


def test_a_pasted_spreadsheet_becomes_an_embedded_chart_of_countries(page, common_crawl, new_page, newspaper, tmp_path):
    bodies = {f"amt{number}.bund.de": "Germany" for number in range(6)}
    bodies |= {f"ville{number}.fr": "France" for number in range(5)}
    font, with_it = '<link rel=stylesheet href="//fonts.googleapis.com/css">', list(bodies)[2:7]
    pages = {f"https://{site}/": font * (site in with_it) + "<p>" for site in bodies}
    publish_crawl(common_crawl, [Fetch(url, response(html, url, date=CAPTURED)) for url, html in pages.items()])
    lines = [f"Office {site[:4]}\thttps://www.{site}/\t{country}" for site, country in bodies.items()]

    page.goto(f"{DATASETS}add-sites/?name=bodies")
    page.locator("[name=domains]").fill("\n".join(["Body\tWebsite\tCountry", *lines, "Gone\tgone.fr\tFRANCE "]))
    page.locator("[name=public]").check()
    expect(page.locator("#estimate")).to_contain_text("A public dataset shows")
    press(page, "Start")
    page.wait_for_url("**/d/bodies/groups/")
    press(page, "Anything from Google")
    expect(page.locator("#finding")).to_contain_text("highest for “Germany”, with 4 of 6 sites")
    page.get_by_text("Embed", exact=True).click()
    (tmp_path / "index.html").write_text(page.locator("textarea", has_text="<iframe").first.input_value())

    (reader := new_page()).goto(newspaper)
    chart = reader.frame_locator("iframe").locator("figure")
    expect(chart.locator("svg text", has_text=" of ")).to_have_text(["66.7%: 4 of 6 sites", "20.0%: 1 of 5 sites"])
    expect(chart).to_contain_text("without the 1 that was not")

    page.keyboard.press("Escape")
    page.locator("[data-chart] [aria-label^=Germany]").click(position={"x": 4, "y": 4})
    press(page, "amt2.bund.de")
    expect(page.locator("tbody tr")).to_have_text(
        re.compile(r"fonts.googleapis.com\s+2025-10-01\s+https://amt2.bund.de/")
    )


def test_what_was_cancelled_or_damaged_says_so_and_can_be_taken_further(page, common_crawl):
    paths = common_crawl.publish({f"{number}.warc.gz": archive(f"s{number}.com") for number in range(30)})
    first, second, *_ = draw_sample(paths, 10, seed=0)
    whole, common_crawl.files[first] = common_crawl.files[first], common_crawl.files[first][:-30]
    common_crawl.faults[second].append(hold)
    start_sample(page, "ten", 10)
    assert common_crawl.holding.wait(60)
    press(page, "Cancel")
    common_crawl.release.set()
    expect_progress(page, "Cancelled: of 10 files, 9 cancelled, 1 damaged.", 1, 10)
    expect(page.get_by_role("row", name="Index of figures")).to_contain_text(re.compile(r"version \d"))

    common_crawl.files[first] = whole
    press(page, "Read the damaged files again")
    expect_progress(page, "Cancelled: of 10 files, 9 cancelled.", 1, 10)

    press(page, "Read more files")
    expect(page.get_by_label("Files:", exact=True)).to_have_value("20")
    expect(page.locator("#estimate")).to_contain_text(re.compile(r"ten has 1 file\..*19 of them new", re.S))

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{DATASETS}?q=ten")
    expect(results := page.locator(".results")).to_contain_class("overflowing")
    assert "Scroll sideways" in results.evaluate("list => getComputedStyle(list, '::before').content")
    page.locator(".action-select").check()
    page.get_by_label("Action:").select_option("publish")
    press(page, "Go")
    expect(page.locator(".messagelist")).to_have_text("Everyone can now see ten.")


def test_a_fault_shows_at_its_field_and_a_start_waits_until_its_cost_was_shown(page, common_crawl):
    url = "https://amt.de/"
    publish_crawl(common_crawl, [Fetch(url, response("<p>", url, date=CAPTURED), languages="deu")])
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{DATASETS}add-sites/")
    page.get_by_label("Language").fill("German")
    page.keyboard.press("Enter")
    expect(page.get_by_text("To go ahead, press Start again.")).to_be_in_viewport()
    expect(page.locator("#estimate")).to_contain_text("about 4,000 requests")

    page.get_by_text("More", exact=True).click()
    # It is folded away before the answer can come.
    page.get_by_label("Pages per site").evaluate(
        """field => {
            field.value = 500;
            field.dispatchEvent(new Event("input", { bubbles: true }));
            field.closest("details").open = false;
        }"""
    )
    expect(page.locator(".field-pages_per_site .errorlist")).to_be_visible()
    page.get_by_label("Pages per site").fill("1")
    expect(page.locator(".errorlist")).to_have_count(0)
    common_crawl.outage = refuse(404)
    press(page, "Start")
    expect(page.locator("#progress")).to_contain_text(re.compile(r"Stopped\..*not found on the server", re.S))
    expect(page.get_by_role("button", name="Retry")).to_be_visible()


def test_a_failed_dataset_stays_on_its_page(page, common_crawl):
    common_crawl.publish({"text.warc.gz": b"no archive"}, crawl="CC-MAIN-2025-43")
    page.goto(f"{DATASETS}add-sample/?name=bad&crawl=CC-MAIN-2025-43&kind=warc&detector=cld2&file_count=1")
    press(page, "Start")
    expect_progress(page, "Failed: of 1 file, 1 failed.", 0, 1)


def test_a_large_import_folder_is_shown_and_can_be_ticked(page, site):
    folder = site.home / "import"
    for month in ("jan", "feb"):
        write_files(folder / month, {"crawl.warc": response("")})
    write_files(folder, {f"{number}.warc": response("") for number in range(1100)})
    press(page, "Choose files")
    expect(page.locator("form.atlas-start")).to_contain_text(f"That is 1,102 archives in {folder}.")
    expect(page.locator("#estimate")).to_contain_text("1,102 files will be read")
    page.locator("[name=local_files]").evaluate_all("boxes => boxes.forEach((box) => (box.checked = true))")
    page.locator("#id_local_files label", has_text="jan/crawl.warc").click()
    expect(page.locator("#estimate")).to_contain_text("1,101 files will be read")  # the whole form was posted


def test_the_operator_sets_a_password_and_a_colleague_gets_a_group(page, site, new_page):
    page.goto("/admin/auth/user/add/")
    for field, value in {"username": "colleague", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.locator(f"[name={field}]").fill(value)
    press(page, "Save")
    page.get_by_label("Staff status").check()
    press(page, "Save and continue editing")

    (colleague := new_page()).goto("/admin/")
    expect(colleague.locator("#content")).to_contain_text("No password? Run crawl-atlas sign_in")
    colleague.get_by_label("Username").fill("colleague")
    colleague.get_by_label("Password").fill(PASSWORD)
    press(colleague, "Log in")
    expect(colleague.locator("#content")).to_contain_text("can add it to Viewers or Operators")
    expect(colleague.locator("#a-quick-sample code")).to_contain_text("crawl-atlas ingest sample")
    page.locator("#id_groups_from option", has_text="Operators").dblclick()
    press(page, "Save")
    colleague.goto("/")
    press(colleague, "Take a sample")
    expect(colleague.get_by_role("button", name="Start")).to_be_visible()

    # With a link of its own, since Log out ends a session. The link must name the port that the site is on.
    (operator := new_page()).goto(site.ok("sign_in").decode().strip())
    expect(operator.get_by_role("link", name="Set a password")).to_be_visible()
    press(operator, "Log out")
    press(operator, "Log in again")
    expect(operator.locator("#content")).to_contain_text("No password? Run crawl-atlas sign_in")


def test_a_progress_page_says_when_its_dataset_or_the_program_is_gone(page, site, common_crawl, new_page, arrival):
    common_crawl.publish({"a.warc.gz": archive("a.com")})
    page.goto(f"{DATASETS}add-sample/?name=any&crawl=latest&kind=warc&file_count=1")  # which fetches the lists
    expect(page.locator("#estimate")).to_contain_text("1 of the 1 file")
    common_crawl.outage = refuse(503)
    watching = new_page(storage_state=arrival[1])
    for tab, name in ((page, "deleted"), (watching, "stopped")):
        start_sample(tab, name, 1)
        expect(tab.get_by_text("Workers alive")).to_be_visible()
    (deleting := new_page(storage_state=arrival[1])).goto(page.url)
    press(deleting, "Delete")
    press(deleting, "Yes, I’m sure")
    expect(page.locator("[data-problem]")).to_contain_text("This dataset was deleted")
    expect(page.get_by_text("Workers alive")).to_be_hidden()
    watching.context.set_offline(True)
    expect(watching.get_by_text("Workers alive")).to_be_hidden()
    watching.context.set_offline(False)
    expect(watching.get_by_text("Workers alive")).to_be_visible()
    site.kill_everything()
    expect(watching.locator("[data-problem]")).to_contain_text("The server cannot be reached")
    expect(watching.get_by_text("Workers alive")).to_be_hidden()
    for tab in (page, watching, deleting):
        tab.close()
        tab.faults.clear()  # the requests that failed
