"""Each heat map: a number stands where its table's row and column meet, and it looks as its snapshot does."""

import pytest

from tests.support.in_process import select
from tests.support.pictures import Picture, numbers_in, position


def assert_cells(picture, table, down, across, share):
    def nearest(axis, at):
        labels = picture.axis(axis)
        return min(labels, key=lambda label: abs(labels[label][axis] - at[axis]))

    shown = {(nearest(1, position(text)), nearest(0, position(text))): text.text for text in picture.marks("numbers")}
    stated = {(table.readable(row, down), table.readable(row, across)): row[share] for row in table.rows()}
    assert len(stated) > 5
    assert shown.keys() == {cell for cell, value in stated.items() if value >= 1}
    assert len(picture.marks()) == len(stated)
    for cell, text in shown.items():
        assert float(text) == pytest.approx(stated[cell], abs=0.5), cell
    lightness = [sum(numbers_in(cell.get("fill"))) for cell in picture.marks() if cell.get("fill-opacity") == "1"]
    by_value = [light for _, light in sorted(zip(map(stated.get, shown), lightness, strict=True))]
    assert by_value == sorted(lightness, reverse=True)
    picture.assert_is_as_reviewed()


@pytest.mark.parametrize("kind", ["language", "suffix"])
def test_a_matrix_of_links(demo, kind):
    table = select(demo, f"{kind}-pairs", min_share=3)
    assert_cells(Picture(demo, f"{kind}-matrix", min_share=3), table, "source", "target", "pair_share")


def test_a_matrix_of_shared_sites(census):
    table = select(census, "shared-sites", min_domains=3)
    assert_cells(Picture(census, "shared-matrix", min_domains=3), table, "source", "target", "domain_share")


@pytest.mark.parametrize(
    ("item", "among"),
    [
        ("library", "jQuery,Bootstrap,Modernizr,Google Analytics"),
        ("file", "jquery.min.js,js,bootstrap.min.js,jquery-migrate.min.js"),
    ],
)
def test_what_runs_together(demo, item, among):
    table = select(demo, f"{item}-pairs", among=among)
    assert_cells(Picture(demo, f"{item}-matrix", among=among), table, item, "other", "share")


def test_libraries_by_type(typed):
    assert_cells(Picture(typed, "libraries-by-type"), select(typed, "type-libraries"), "library", "type", "host_share")
