from studies.languages.paper import MATRIX_FILTERS, TABLE_FILTERS
from tests.support.in_process import export, keyed, parse_csv


def whole_percents(name, filters):
    shares = keyed(name, "language-pairs", "source target", "pair_share", **filters)
    return {(source.lower(), target.lower()): int(share) for (source, target), share in shares.items()}


def test_the_papers_matrix_is_reproduced(babel, reference_data):
    (_, *targets), *lines = map(str.split, (reference_data / "published" / "matrixrel.tsv").read_text().splitlines())
    cells = {
        (source, target): int(cell)
        for source, *row in lines
        for target, cell in zip(targets, row, strict=True)
        if cell != "-"
    }
    assert len(cells) == 99
    assert whole_percents(babel, MATRIX_FILTERS) == cells


def test_the_papers_table_is_reproduced(babel):
    assert whole_percents(babel, TABLE_FILTERS) == {
        ("bg", "ru"): 6, ("et", "ru"): 11, ("uk", "ru"): 17, ("de", "nl"): 6, ("nl", "de"): 7,
        ("fa", "da"): 53, ("ja", "pt"): 15, ("pt", "ja"): 9, ("sk", "cs"): 15, ("sq", "pt"): 6,
        ("vi", "pt"): 15, ("vi", "fr"): 9, ("vi", "ru"): 8, ("vi", "ja"): 7,
    }  # fmt: skip


def test_what_an_import_lacks_is_empty_and_not_zero(babel):
    pairs = parse_csv(export(babel, "language-pairs"))
    assert {row[name] for row in pairs for name in ("domains", "domain_share", "top_target_share", "thin")} == {""}
    assert {"zh-CN", "zh-TW", "tl"} <= {row["source"] for row in pairs}
