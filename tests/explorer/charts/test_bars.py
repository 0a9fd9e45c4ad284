"""Each bar chart: its bars are as long as its table says, and it looks as its snapshot does."""

import pytest

from ingest.formats.hosts.urls import suffix_name
from ingest.formats.language.codes import language_name
from studies.registry import CHARTS
from tests.support.in_process import rows, select
from tests.support.pictures import Picture, numbers_in

BREAKDOWNS = [f"top-library-{part}" for part in ("versions", "hosts", "languages", "tlds", "ways")]
SPLIT_BY_KIND = "top-third-party-owners"
TOP_LISTS = [name for name in CHARTS if name.startswith("top-") and name not in (*BREAKDOWNS, SPLIT_BY_KIND)]


def assert_bars(picture, labels, values):
    bars = picture.marks()
    lengths = [max(numbers_in(bar.get("d"))[::2]) for bar in bars]
    assert len(labels) > 1
    assert list(dict.fromkeys(labels)) == list(dict.fromkeys(labels_of(picture, labels)))
    assert lengths == pytest.approx([max(1, value * max(lengths) / max(values)) for value in values], abs=0.01)
    picture.assert_is_as_reviewed()


def labels_of(picture, expected):
    """From the top. One that is cut short stands for the expected one that it starts."""
    shown = sorted(picture.axis(0), key=lambda text: picture.axis(0)[text][1])
    return [
        label if text.endswith("…") and label.startswith(text[:-1]) else text
        for text, label in zip(shown, dict.fromkeys(expected), strict=True)
    ]


@pytest.mark.parametrize("chart", TOP_LISTS)
def test_a_top_list(demo, chart):
    table = select(demo, CHARTS[chart].table.name, sort="-domains")
    top = table.rows(15)
    labels = [table.readable(row, table.table.columns[0].name) for row in top]
    assert_bars(Picture(demo, chart, by="domains"), labels, [row["domains"] for row in top])


def test_owners_split_by_kind(demo):
    top = rows(demo, "third-party-owners", sort="-domains")[:6]
    values = [row[f"{kind}domains"] for row in top for kind in ("", "script_", "style_", "font_", "frame_")]
    assert_bars(Picture(demo, SPLIT_BY_KIND), [row["owner"] for row in top], values)


@pytest.mark.parametrize("chart", BREAKDOWNS)
def test_a_breakdown_of_one_library(demo, chart):
    library = "Google Analytics" if chart == "top-library-ways" else "jQuery"
    table = select(demo, CHARTS[chart].table.name, library=library)
    key = table.table.columns[1].name
    top = [row for row in table.rows() if row[key] not in ("und", "mul")][:15]
    labels = [table.readable(row, key) for row in top]
    assert_bars(Picture(demo, chart, library=library), labels, [row["share"] for row in top])


@pytest.mark.parametrize(("item", "having"), [("library", "Bootstrap"), ("file", "jquery.min.js")])
def test_companions(demo, item, having):
    top = rows(demo, f"{item}-search", having=having)[:15]
    picture = Picture(demo, f"{item}-companions", having=having)
    assert_bars(picture, [row[item] for row in top], [row["share"] for row in top])


def test_language_partners(demo):
    top = rows(demo, "language-pairs", source="de", same=0, sort="-pair_share")[:15]
    picture = Picture(demo, "language-partners", source="de", same=0)
    assert_bars(picture, [language_name(row["target"]) for row in top], [row["pair_share"] for row in top])


def test_language_balance(demo):
    linked = [row for row in rows(demo, "languages", sort="-incoming") if row["incoming"] + row["outgoing"]]
    values = [row[side] for row in linked for side in ("incoming", "outgoing")]
    assert_bars(Picture(demo, "language-balance"), [language_name(row["language"]) for row in linked], values)


def test_hosts_by_type(typed):
    table = select(typed, "site-types")
    found = [row for row in table.rows() if row["hosts"]]
    labels = [table.readable(row, "type") for row in found]
    assert_bars(Picture(typed, "hosts-by-type"), labels, [row["hosts"] for row in found])


def test_group_shares(typed):
    asked = {"by": "type", "library": "Bootstrap"}
    table = select(typed, "groups", **asked)
    labels = [table.readable(row, "group") for row in table.rows()]
    assert_bars(Picture(typed, "group-shares", **asked), labels, [row["share"] for row in table.rows()])


def test_degrees_by_type(typed):
    table = select(typed, "type-degrees")
    values = [row[mean] for row in table.rows() for mean in ("mean_out_degree", "mean_in_degree")]
    assert_bars(Picture(typed, "degrees-by-type"), [table.readable(row, "type") for row in table.rows()], values)


def test_community_histogram(demo):
    found = rows(demo, "community-sizes")
    classes = {"1 site": (1, 1), "2 sites": (2, 2)}
    classes |= {f"{low}–{2 * low - 2} sites": (low, 2 * low - 2) for low in (3, 5, 9, 17, 33)}
    largest = max(row["size"] for row in found if row["files"] in (1, 4, 16))
    classes[f"65–{largest:,} sites"] = (65, largest)

    def communities(files, low=1, high=largest):
        return sum(row["communities"] for row in found if row["files"] == files and low <= row["size"] <= high)

    values = [communities(files, *ends) / communities(files) for ends in classes.values() for files in (1, 4, 16)]
    assert_bars(Picture(demo, "community-histogram"), list(classes), values)


@pytest.mark.usefixtures("years")
def test_language_change():
    found = [row for row in rows("autumn", "compare-language-pairs", other="frost") if row["source"] != row["target"]]
    labels = [f"{language_name(row['source'])} → {language_name(row['target'])}" for row in found[:12]]
    values = [row[share] for row in found[:12] for share in ("share", "other_share")]
    assert_bars(Picture("autumn", "language-change", other="frost"), labels, values)


@pytest.mark.usefixtures("years")
def test_library_change():
    top = rows("autumn", "compare-libraries", other="frost")[:12]
    values = [row[share] for row in top for share in ("share", "other_share")]
    assert_bars(Picture("autumn", "library-change", other="frost"), [row["library"] for row in top], values)


@pytest.mark.usefixtures("moved")
def test_library_movers():
    top = rows("now", "library-moves", other="then")[:10]
    values = [row[move] for row in top for move in ("kept", "dropped", "added")]
    assert_bars(Picture("now", "library-movers", other="then"), [row["library"] for row in top], values)


@pytest.mark.usefixtures("moved")
def test_library_switchers():
    top = rows("now", "library-switches", other="then")[:15]
    labels = [f"{row['dropped']} → {row['added']}" for row in top]
    assert_bars(Picture("now", "library-switchers", other="then"), labels, [row["sites"] for row in top])


def test_largest_languages(census):
    top = rows(census, "language-sizes", suffix="ua")
    labels = [language_name(row["language"]) for row in top]
    assert_bars(Picture(census, "largest-languages", suffix="ua"), labels, [row["pages"] for row in top])


def test_language_homes(census):
    top = [row for row in rows(census, "language-suffixes", language="ca", sort="-domains") if row["domains"]]
    picture = Picture(census, "language-homes", language="ca", by="domains")
    assert_bars(picture, [suffix_name(row["suffix"]) for row in top], [row["domains"] for row in top])


def test_shared_partners(census):
    top = rows(census, "shared-sites", source="ca", sort="-domain_share")
    labels = [language_name(row["target"]) for row in top]
    assert_bars(Picture(census, "shared-partners", source="ca"), labels, [row["domain_share"] for row in top])


@pytest.mark.parametrize(
    ("chart", "table", "keys"),
    [("size-change", "language-sizes", ["language"]), ("shared-change", "shared-sites", ["source", "target"])],
)
def test_a_change_between_censuses(censuses, chart, table, keys):
    found = rows(censuses[0], f"compare-{table}", other=censuses[1])
    top, largest = found[:12], max((row for row in found if not row["thin"]), key=lambda row: abs(row["change"]))
    top = top if largest in top else [*top[:11], largest]
    labels = [" → ".join(language_name(row[key]) for key in keys) for row in top]
    values = [row[share] for row in top for share in ("share", "other_share")]
    assert_bars(Picture(censuses[0], chart, other=censuses[1]), labels, values)
