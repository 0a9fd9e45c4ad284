import re
from pathlib import Path

import pytest

from explorer.manual.product_graph import product_graph
from explorer.manual.reference import reference
from explorer.options import OPTIONS
from explorer.urls import dataset_patterns

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_holds_every_command_setting_table_chart_and_product():
    """On a failure, run `make docs`."""
    assert (ROOT / "docs" / "reference.md").read_text(encoding="utf-8") == f"{reference()}\n{product_graph()}"


def test_settings_come_from_the_declared_options_and_from_nowhere_else():
    settings = "".join((ROOT / "explorer" / file).read_text() for file in ("settings.py", "home.py"))
    assert set(re.findall(r'read_option\("(\w+)"\)', settings)) == set(OPTIONS)
    sources = [file for package in ("explorer", "ingest", "studies") for file in (ROOT / package).rglob("*.py")]
    assert [file.name for file in sources if re.search(r"environ\.get|getenv", file.read_text())] == ["options.py"]


def test_every_url_is_documented():
    documented = (ROOT / "docs" / "urls.md").read_text(encoding="utf-8")
    for pattern in dataset_patterns:
        route = re.sub(r"\(\?P<(\w+)>.*?\)|<\w+:(\w+)>", lambda m: (m[1] or m[2]).upper(), str(pattern.pattern))
        assert f"`/d/NAME/{re.sub(r'[$^]', '', route).replace(chr(92), '')}`" in documented


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual_lead_somewhere(page):
    assert page.name == "README.md" or f"docs/{page.name}" in (ROOT / "README.md").read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
