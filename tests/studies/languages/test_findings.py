import pytest

from studies.languages import findings
from tests.support.in_process import select


@pytest.mark.parametrize("table", ["language-pairs", "suffix-pairs"])
@pytest.mark.parametrize("measure", ["pair_share", "domain_share"])
def test_a_headline_is_the_same_however_few_pairs_it_reads_first(web_graph, monkeypatch, table, measure):
    pairs = select(web_graph, table, measure=measure)
    assert 12 < pairs.count() < findings._LEADING_PAIRS
    of_all = findings.headline(pairs)
    for first in range(1, 12):
        monkeypatch.setattr(findings, "_LEADING_PAIRS", first)
        assert findings.headline(pairs) == of_all
