"""The study's lists. An operator's library rules are first held against their own examples."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from ingest.errors import InputError
from studies.builds.lists import RecipeList, TextFile
from studies.scripts.owners import OWNER_LIST
from studies.scripts.recognition.advisories import ADVISORIES, COMPROMISED_HOSTS
from studies.scripts.recognition.recogniser import Recogniser
from studies.scripts.recognition.rules import LIST_NAME, Rule, rules_in


def _check_examples(files: tuple[TextFile, ...]) -> None:
    recogniser = Recogniser(rules_in(files))
    for rule in rules_in(files[1:]).libraries:
        try:
            failure = next(_failed_examples(rule, recogniser), "")
        except ValueError:
            failure = "one of its examples is no URL"
        if failure:
            raise InputError(f"{files[-1].name}, rule {rule.name!r}: {failure}.")


def _failed_examples(rule: Rule, recogniser: Recogniser) -> Iterator[str]:
    for example in rule.matches:
        url, _, version = example.partition(" => ")
        if rule.name not in (found := _recognised(url, recogniser)):
            yield f"it must match {url}, which {f'counts as {next(iter(found))}' if found else 'no rule matches'}"
        elif (read := found[rule.name]) != version:
            yield f"the version of {url} must be {version or 'none'}, and is {read or 'none'}"
    for url in rule.misses:
        if rule.name in _recognised(url, recogniser):
            yield f"it must miss {url}, and matches it"


def _recognised(url: str, recogniser: Recogniser) -> dict[str, str]:
    """Libraries with their versions."""
    parts = urlsplit(url)
    return {one.library: one.version or "" for one in recogniser.script(parts.hostname or "", parts.path, parts.query)}


LIBRARY_RULES = RecipeList(
    LIST_NAME,
    (Path(__file__).with_name("rules.toml"),),
    "ATLAS_LIBRARY_RULES",
    lambda files: rules_in(files).version,
    check_addition=_check_examples,
    title="Library rules",
)
LISTS = [LIBRARY_RULES, OWNER_LIST, RecipeList(ADVISORIES), RecipeList(COMPROMISED_HOSTS)]
