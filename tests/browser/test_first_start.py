import re

import requests

from tests.support.waiting import wait_until


def test_the_first_start_fills_the_demo(site):
    demo = requests.get(f"{site.site}/d/demo/languages.json").json()
    assert (demo["version"], demo["provenance"]["files"], demo["provenance"]["synthetic"]) == (1, 16, True)
    assert len([row for row in demo["rows"] if row["pages"] > 50]) == 12


def test_the_demo_opens_on_a_trend_over_its_years(site):
    def jquery_ui():
        answer = requests.get(f"{site.site}/d/demo/trend-libraries.json?with=demo-2015,demo-2020&library=jQuery UI")
        rows = answer.json()["rows"] if answer.ok else []
        return rows if rows and all(row["version"] for row in rows) else None

    rows = wait_until(jquery_ui, 180)
    assert [(row["date"][:4], row["made_differently"]) for row in rows] == [
        ("2015", None),
        ("2020", None),
        ("2025", None),
    ]
    assert rows[0]["page_share_low"] > rows[2]["page_share_high"]
    opening = requests.get(f"{site.site}/d/demo/compare/").text
    assert re.search(r"% in demo-2015 \(2015-06-09\) and \S+% in demo \(2025-06-08\)", opening)
