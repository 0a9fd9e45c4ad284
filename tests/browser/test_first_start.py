import requests


def test_the_first_start_fills_the_demo(site):
    demo = requests.get(f"{site.site}/d/demo/languages.json").json()
    assert (demo["version"], demo["provenance"]["files"], demo["provenance"]["synthetic"]) == (1, 16, True)
    assert len([row for row in demo["rows"] if row["pages"] > 50]) == 12
