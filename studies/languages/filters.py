"""The filters that every view of language pairs shares."""

from functools import reduce
from operator import and_
from typing import Any

from django import forms

from studies.index import Index
from studies.manifest import Need
from studies.tables.filters import Condition
from studies.tables.parameters import (
    Parameters,
    choice_field,
    integer_field,
    language_code,
    language_field,
    split_list,
    text_field,
)
from studies.tables.wording import percent

# Each measure's share column, and the count behind it.
COUNT_OF = {"pair_share": "pairs", "domain_share": "domains"}


def coverage_caveat(index: Index) -> str:
    if not index.has(Need.PAGES):
        return "Coverage: not in this data. The counts were imported, so the pages behind them cannot be checked."
    if not (links := index.facts["host_links"]):
        return "Coverage: the sample has no links between domains."
    known, mixed = (percent(100 * index.facts[fact] / links) for fact in ("links_to_known", "links_to_mixed"))
    return f"Coverage: {known} of host pairs lead to a host of known language; {mixed} lead to multilingual hosts."


class LanguageParameters(Parameters):
    def caveats(self) -> list[str]:
        return [coverage_caveat(self.index)]


class PairFilters(LanguageParameters):
    measure = choice_field(
        "Measure",
        "The share that min_share applies to.",
        [("pair_share", "Share of host pairs"), ("domain_share", "Share of domains")],
    )
    min_share = forms.FloatField(
        label="Minimum share, %",
        help_text="The least share, in percent from 0 to 100.",
        required=False,
        initial=0,
        min_value=0,
        max_value=100,
    )
    min_count = integer_field("Minimum count", "The least count behind the measure: pairs or domains.", 0)
    min_domains = integer_field("Minimum domains", "The least number of linking domains.", 0)
    exclude = text_field("Leave out", "Language codes, with commas, to leave out at both ends.")
    same = choice_field("Same language", "0 leaves out links within a language.", [("1", "Shown"), ("0", "Hidden")])
    focus = language_field("Focus", "Only pairs with this language at one end.")

    def clean_exclude(self) -> list[str]:
        return [language_code(code) for code in split_list(self.get("exclude").replace(" ", ","))]

    def clean(self) -> dict[str, Any]:
        if not self.index.has(Need.PAGES):
            needs_domains = {
                "measure": self.cleaned_data.get("measure") == "domain_share",
                "min_domains": self.cleaned_data.get("min_domains"),
            }
            for name in filter(needs_domains.get, needs_domains):
                self.add_error(name, "Domains are not in this data, which has counts of pairs only.")
        return self.cleaned_data

    def conditions(self) -> dict[str, Condition]:
        """The filters in use, by parameter."""
        share = next(measure for measure in COUNT_OF if measure == self.get("measure"))
        tests = {
            "min_share": f"{share} >= $min_share",
            "min_count": f"{COUNT_OF[share]} >= $min_count",
            "min_domains": "domains >= $min_domains",
            "exclude": "NOT list_has_any([source, target], $exclude)",
            "focus": "$focus IN (source, target)",
        }
        used = {name: Condition(sql, {name: self.get(name)}) for name, sql in tests.items() if self.get(name)}
        return used | ({"same": Condition("source <> target")} if self.get("same") == "0" else {})

    def condition(self) -> Condition:
        return reduce(and_, self.conditions().values(), Condition())

    def in_words(self) -> str:
        words = {
            "min_share": f"at least {self.get('min_share'):g}%",
            "min_count": f"at least {self.get('min_count'):,} {COUNT_OF[self.get('measure')]}",
            "min_domains": f"from at least {self.get('min_domains'):,} domains",
            "exclude": f"without {', '.join(self.get('exclude'))}",
            "focus": f"to or from {self.get('focus')}",
            "same": "between different languages",
        }
        used = [words[name] for name in self.conditions()]
        return f"Pairs shown: {'; '.join(used)}." if used else ""
