"""The study's lists. An operator's library rules are first held against their own examples."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from ingest.errors import InputError
from ingest.formats.html.markers import GENERATOR, MARKERS
from ingest.formats.html.parsing import parse_page
from ingest.formats.page import Site
from studies.builds.lists import RecipeList, TextFile
from studies.scripts.owners import OWNER_LIST
from studies.scripts.recognition.advisories import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.recognition.markup import Mark, MarkupRecogniser
from studies.scripts.recognition.recogniser import Match, Recogniser
from studies.scripts.recognition.rules import LIST_NAME, Rule, Rules, parse_rules, rules_in

_NAMEABLE = sorted(MARKERS - {GENERATOR})


class Examiner:
    """Holds a rule against its examples. One of HTML is read as a page would be."""

    def __init__(self, rules: Rules) -> None:
        self._scripts, self._markup = Recogniser(rules), MarkupRecogniser(rules)

    def failures(self, rule: Rule) -> Iterator[str]:
        for marker in (marker for marker in rule.markers if marker not in _NAMEABLE):
            yield f"{marker!r} in markers is not one that is kept of pages, which are {', '.join(_NAMEABLE)}"
        for entry in rule.matches:
            example, version = split_example(entry)
            if rule.name not in (found := self.libraries_in(example)):
                instead = f"counts as {next(iter(found))}" if found else "no rule matches"
                yield f"it must match {example}, which {instead}"
            elif (read := found[rule.name]) != version:
                yield f"the version of {example} must be {version or 'none'}, and is {read or 'none'}"
        for example in rule.misses:
            if rule.name in self.libraries_in(example):
                yield f"it must miss {example}, and matches it"

    def libraries_in(self, example: str) -> dict[str, str]:
        """With their versions."""
        found: list[Match | Mark] = []
        if example.startswith("<"):
            page, _ = parse_page("https://example.org/", Site("example.org", "example.org"), example)
            found += filter(None, (self._markup.marker(*marker) for marker in page.markers))
        else:
            url = urlsplit(example)
            found += self._scripts.script(url.hostname or "", url.path, url.query)
        return {one.library: one.version or "" for one in sorted(found, key=lambda one: bool(one.version))}


def split_example(entry: str) -> tuple[str, str]:
    """And the version that it must give. HTML may hold an arrow of its own."""
    example, arrow, version = entry.rpartition(" => ")
    return (example, version) if arrow and not version.endswith(">") else (entry, "")


def _check_examples(files: tuple[TextFile, ...]) -> None:
    examiner = Examiner(rules_in(files))
    for rule in parse_rules(files[-1]):
        try:
            failure = next(examiner.failures(rule), "")
        except ValueError:
            failure = "one of its examples is no URL"
        if failure:
            raise InputError(f"{files[-1].name}, rule {rule.name!r}: {failure}.")


LIBRARY_RULES = RecipeList(
    LIST_NAME,
    (Path(__file__).with_name("rules.toml"),),
    "ATLAS_LIBRARY_RULES",
    lambda files: rules_in(files).version,
    check_addition=_check_examples,
    title="Library rules",
)
LISTS = [LIBRARY_RULES, OWNER_LIST, RecipeList(ADVISORIES), RecipeList(COMPROMISED_HOSTS)]
