import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests.support.cdx import publish_crawl, small_web
from tests.support.in_process import write_files
from tests.support.installation import Installation
from tests.support.random_crawls import random_crawl, shard_files
from tests.support.services import program
from tests.support.stand_in import StandIn
from tests.support.waiting import wait_until

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def common_crawl():
    server = StandIn()
    server.publish(shard_files(random_crawl(2), "wat"), "wat")
    crawls = json.loads(server.files["collinfo.json"])
    publish_crawl(server, small_web())
    server.files["collinfo.json"] = json.dumps(crawls + json.loads(server.files["collinfo.json"])).encode()
    yield server
    server.close()


@pytest.fixture(scope="package")
def site(tmp_path_factory, common_crawl):
    """`crawl-atlas start` on a new home, once its demo has been read and studied."""
    folder = tmp_path_factory.mktemp("browser")
    with Installation(folder / "home", ATLAS_CC_URL=common_crawl.url) as installation:
        installation.start()
        installation.ok(
            "import_pairs", "paper", *write_files(folder, {"p.csv": b"de,en,3\nde,nl,2\nnl,de,1\n"}), "--public"
        )
        wait_until(lambda: installation.sql("SELECT 1 FROM studies_scalingrun WHERE state = 'done'"), 180)
        requests.get(f"{installation.site}/vega.js").raise_for_status()
        yield installation


@pytest.fixture(scope="package")
def site_with_babel(site, reference_data):
    site.ok("import_pairs", "babel", reference_data / "published" / "langDomains.tsv", "--public")


# Playwright runs an event loop in this thread, which Django refuses to work beside, so it ends with the package.
@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        # The shell is Chromium without its own windows and menus, which take as long to open as our pages.
        executable = shutil.which("chromium-headless-shell") or program("chromium")
        # With no graphics card, Chromium would emulate one, which costs more than drawing without.
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


def _open_page(chromium, site, **options):
    """Its `faults` are the errors that it logs, and what it asks of another host."""
    context = chromium.new_context(base_url=site.site, **{"viewport": {"width": 1280, "height": 900}} | options)
    page = context.new_page()
    page.set_default_timeout(PATIENCE)
    page.faults = faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda r: urlsplit(r.url).hostname in ("127.0.0.1", "localhost") or faults.append(r.url))
    return page


@pytest.fixture
def new_page(chromium, site):
    """Opens pages, each with an empty cache and no cookies, and fails the test if one has faults."""
    pages = []

    def open_page(**options):
        pages.append(_open_page(chromium, site, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert [fault for page in pages for fault in page.faults] == []


@pytest.fixture(scope="package")
def _lasting_page(chromium, site):
    return _open_page(chromium, site)


@pytest.fixture
def used_page(_lasting_page):
    """For tests that only look. It has Vega compiled already, which is half the cost of a visit."""
    _lasting_page.faults.clear()
    yield _lasting_page
    assert _lasting_page.faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="package")
def signed_in(chromium, site):
    """The cookies of a browser that followed the link which `sign_in` prints."""
    with chromium.new_context() as context:
        context.new_page().goto(site.ok("sign_in", "--port", urlsplit(site.site).port).decode().strip())
        return context.storage_state()


@pytest.fixture
def staff_page(new_page, signed_in):
    return new_page(storage_state=signed_in)


@pytest.fixture
def newspaper(tmp_path):
    """Another origin, which serves this test's folder."""
    (tmp_path / "favicon.ico").touch()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()
