"""The filters that every view of language pairs shares."""

from collections.abc import Callable
from functools import cached_property, reduce
from operator import and_
from typing import Any

from django import forms

from ingest.reading.language_codes import language_name
from studies.index.manifest import Need
from studies.index.versions import Index
from studies.tables.declaration import Query
from studies.tables.filters import Condition
from studies.tables.formatting import counted, listed, percent
from studies.tables.language_names import covers
from studies.tables.parameters import Parameters, choice_field, integer_field, language_field, language_list_field
from studies.tables.reading import fetch

# Each measure's share column, and the count behind it.
COUNT_OF = {"pair_share": "pairs", "domain_share": "domains"}
COUNTED_AS = {"pair_share": "host pair", "domain_share": "linking domain"}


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

    def covered(self, name: str) -> list[str]:
        """The dataset's codes that a parameter's language, or any in its list, stands for."""
        asked = self.get(name) if isinstance(self.get(name), list) else [self.get(name)]
        return [code for code in self._codes if any(covers(language, code) for language in asked)]

    def ends(self) -> dict[str, Condition]:
        """For the forms that have `source` and `target`: those in use."""
        used = filter(self.cleaned_data.get, ("source", "target"))
        return {end: Condition(f"list_contains(${end}::VARCHAR[], {end})", {end: self.covered(end)}) for end in used}

    @cached_property
    def _codes(self) -> list[str]:
        return [row["language"] for row in fetch(self.index, Query("SELECT language FROM languages ORDER BY ALL"))]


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
    exclude = language_list_field("Leave out", "Languages, with commas, to leave out at both ends.")
    same = choice_field("Same language", "0 leaves out links within a language.", [("1", "Shown"), ("0", "Hidden")])
    focus = language_field("Focus", "Only pairs with this language at one end.")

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
        least = {"min_share": share, "min_count": COUNT_OF[share], "min_domains": "domains"}
        used = self.ends()
        for name in filter(self.get, least):
            used[name] = Condition(f"{least[name]} >= ${name}", {name: self.get(name)})
        for name, negation in {"exclude": "NOT", "focus": ""}.items():
            if self.get(name):
                test = f"{negation} list_has_any([source, target], ${name}::VARCHAR[])"
                used[name] = Condition(test, {name: self.covered(name)})
        return used | ({"same": Condition("source <> target")} if self.get("same") == "0" else {})

    def condition(self) -> Condition:
        return reduce(and_, self.conditions().values(), Condition())

    def in_words(self) -> str:
        measure = self.get("measure")
        phrases: dict[str, Callable[[Any], str]] = {
            "source": lambda code: f"from {language_name(code)}",
            "target": lambda code: f"to {language_name(code)}",
            "min_share": lambda share: f"a {measure.replace('_', ' ')} of at least {share:.15g}%",
            "min_count": lambda count: f"at least {counted(count, COUNTED_AS[measure])}",
            "min_domains": lambda count: f"at least {counted(count, 'linking domain')}",
            "exclude": lambda codes: f"without {listed([language_name(code) for code in codes])}",
            "focus": lambda code: f"to or from {language_name(code)}",
            "same": lambda _: "between different languages",
        }
        used = [phrases[name](self.get(name)) for name in self.conditions()]
        return f"Pairs shown: {'; '.join(used)}." if used else ""


class OnePairFilters(PairFilters):
    source = language_field("From", "Only pairs from this language.")
    target = language_field("To", "Only pairs to this language.")
