import pytest

from ingest.recipes.origin import Provenance
from ingest.sources.source import Source
from studies.builds.errors import NotInDataError
from studies.registry import TABLES
from studies.series import differences as making
from tests.support.in_process import (
    attach_file_directory,
    build_of,
    import_pairs,
    ingest,
    keyed,
    rows,
    select,
    work_on,
    write_files,
)
from tests.support.manifests import changed_manifest, made_otherwise, stored_manifest

COMPARED = [TABLES[name] for name in ("language-pairs", "libraries", "third-parties")]


def differences(one, two):
    return making.differences(one, two, COMPARED)


def test_language_pairs_stand_side_by_side_where_both_have_the_source(demo, imported):
    ours = keyed(demo, "language-pairs", "source target", "pair_share")
    found = keyed(demo, "compare-language-pairs", "source target", "share other_share change", other=imported)
    assert {source for source, _ in found} == {"de", "nl", "en"}
    assert found["de", "en"] == (ours["de", "en"], 30, 30 - ours["de", "en"])
    assert found["nl", "en"] == (ours["nl", "en"], 0, -ours["nl", "en"])
    assert {target for _, target in found} == {"de", "nl", "en"}


def test_an_imports_regions_are_compared_as_one_language(demo, name, tmp_path):
    (file,) = write_files(tmp_path, {"p.csv": b"ja,zh-cn,3\nja,zh-tw,1\nja,ja,4\nzh-cn,ja,1\nzh-tw,zh-cn,3\n"})
    work_on(import_pairs(name, Source(str(file)), public=True, patience=1))
    found = keyed(demo, "compare-language-pairs", "source target", "other_share", other=name)
    assert found == {("ja", "zh"): 50, ("ja", "ja"): 50, ("zh", "ja"): 25, ("zh", "zh"): 75}
    assert "A language's regional forms count as one." in select(demo, "compare-language-pairs", other=name).caveats()


def test_library_shares_stand_side_by_side(demo, known):
    ours, theirs = (keyed(dataset, "libraries", "library", "page_share") for dataset in (demo, known[1]))
    assert keyed(demo, "compare-libraries", "library", "share other_share change", other=known[1]) == {
        name: (ours.get(name, 0), theirs.get(name, 0), theirs.get(name, 0) - ours.get(name, 0))
        for name in ours | theirs
    }


def test_a_measure_that_one_side_lacks_is_not_compared(demo, imported):
    with pytest.raises(NotInDataError, match="imported has no pages"):
        rows(demo, "compare-libraries", other=imported)


@pytest.mark.parametrize(
    ("table", "parameter"), [("compare-language-pairs", "other"), ("trend-language-pairs", "with")]
)
def test_a_side_without_intervals_is_named(years, imported, table, parameter):
    def said(other):
        return [one for one in select("frost", table, **{parameter: other}).caveats() if "change" in one]

    assert (said("autumn"), said(imported)) == ([], ["The interval of a change has only the margin of frost."])
    with changed_manifest("autumn", columns=stored_manifest("autumn")["columns"] | {"libraries": {}}):
        assert said("autumn") == [
            "Without intervals until reindexed: autumn. A change to or from such a version has none."
        ]
        assert {row["change_low"] for row in rows("frost", "compare-language-pairs", other="autumn")} == {None}


def test_differences_in_format_detector_and_size_are_named(demo, known):
    said = " ".join(select(demo, "compare-language-pairs", other=known[2]).caveats())
    assert f"{demo} differs from {known[2]} in kind of dataset: full pages (WARC, ARC) against WAT extracts;" in said
    assert "; in language detector: CLD2 against Common Crawl's CLD2;" in said
    assert f"; in sample size: {build_of(demo).facts['pages']:,} pages against {len(known[0])} pages." in said
    assert differences(build_of(demo), build_of(demo)) == {}


def test_a_directory_on_one_side_is_named(name, crawl_files, imported, tmp_path):
    (hosts,) = write_files(tmp_path, {"hosts.csv": b"never-crawled1.com,sv\n"})
    attach_file_directory(dataset := ingest(name, crawl_files[:1]), Source.named(str(hosts)), patience=1)
    latest = build_of(work_on(dataset))
    assert differences(latest, build_of(name, 1)) == {"language directory": "hosts.csv against none"}
    assert differences(build_of(imported), latest)["language directory"] == "none against hosts.csv"


# The fields that are left out are part of the size, the dates and the source, which are always stated.
@pytest.mark.parametrize(
    "change",
    [
        *(
            {field: {"kind": "wat", "seed": 7}.get(field, "another")}
            for field in Provenance.__struct_fields__
            if field not in ("files", "crawl", "synthetic", "stated_edges", "sites", "slice", "lists")
            and field not in ("date", "captured_from", "captured_until")
            and field not in ("pack", "ranks")  # which change no figure that is compared
        ),
        *({name: "another"} for name in ("library_rules", "owner_list", "platform_list", "asset_list")),
        {"manifest": {"directory_key": "another"}},
        {"manifest": {"page_table_versions": [1, 99]}},
    ],
    ids=str,
)
def test_each_difference_between_two_recipes_is_named(demo, change):
    before = build_of(demo)
    assert before.manifest
    with made_otherwise(demo, **change):
        assert len(differences(before, build_of(demo))) == 1
