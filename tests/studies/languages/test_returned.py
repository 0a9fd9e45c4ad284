from studies.languages import paper
from tests.support.in_process import keyed
from tests.support.pages import table_lines


def test_the_papers_table_has_the_returned_and_one_way_pairs_of_its_discussion(babel):
    returned = keyed(babel, "returned-pairs", "source target", "returned", **paper.TABLE_FILTERS)
    assert {pair for pair in returned if returned[pair]} == {("de", "nl"), ("nl", "de"), ("ja", "pt"), ("pt", "ja")}
    assert (len(returned), returned["fa", "da"], returned["sq", "pt"]) == (14, False, False)


def test_a_faint_echo_is_no_return_and_each_partner_is_in_one_list(imported, visitor):
    """German sends 10% of its links to Dutch, and Dutch all of its own to German."""
    assert keyed(imported, "returned-pairs", "source target", "returned back_pairs back_share") == {
        ("de", "en"): (False, 0, 0),
        ("nl", "de"): (False, 10, 10),
    }
    page = visitor.get(f"/d/{imported}/languages/de/")
    assert [line[:5] for line in table_lines(page, "One way")] == [
        ["German", "English", "30", "30.0%", "0.0%"],
        ["Dutch", "German", "5", "100.0%", "10.0%"],
    ]
    assert table_lines(page, "Returned") == []
    assert keyed(imported, "returned-pairs", "source target", "returned", min_count=6, involving="nl") == {
        ("de", "nl"): False
    }


def test_the_lists_of_a_language_hold_each_of_its_partners_once(visitor, web_graph):
    page = visitor.get(f"/d/{web_graph}/languages/de/")
    returned = [line[0] for line in table_lines(page, "Returned")]
    one_way = [name for line in table_lines(page, "One way") for name in line[:2] if name != "German"]
    assert returned
    assert sorted(returned + one_way) == ["English", "French", "Japanese", "Welsh"]
