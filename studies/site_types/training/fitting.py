"""Logistic regression for the weights, and cross-validation for the margins."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ingest.formats.type_names import BY_MODEL
from studies.site_types.features import features_of
from studies.site_types.model import CLASSES, Model
from studies.site_types.training.examples import FOLDS, Example, batch_of_pages

_UNITS = 100  # of a weight, to one of log odds
_INVERSE_PENALTY = 0.3
_LEAST_DOMAINS = 3  # that have a feature, for it to get a weight of its own
_SCALES = {"meta": 0.3, "section": 0.3}  # a page has dozens of these, which would drown the others
_KINDRED_SCALES = {"word": 2.0, "subdomain": 2.0, "generator": 2.0, "section": 0.5}
_ALWAYS = "query"  # every page has one value of this kind, so those values carry the intercept

_LEAST_MARGIN = 100
_MOST_WRONG = 0.1
# At their English margins, these were wrong on half of the pages in other languages. This is past all those errors.
_FOREIGN_MARGINS = dict.fromkeys(["shop", "reference", "company"], 350)

_KINDRED = {
    f"{kind}:{word}": {f"kindred {kind}:{name}": scale}
    for name, words in tomllib.loads(Path(__file__).with_name("kindred_words.toml").read_text("utf-8")).items()
    for word in words.split()
    for kind, scale in _KINDRED_SCALES.items()
}


class Guess(NamedTuple):
    lead: int
    is_right: bool
    group: tuple[str, bool]  # the source of its label, and whether the page is as in WAT


def train(examples: Sequence[Example]) -> Model:
    guesses = _cross_validated(examples)
    margins = {name: margin for name in BY_MODEL if (margin := _safe_margin(guesses[name]))}
    foreign = {name: max(margin, _FOREIGN_MARGINS.get(name, 0)) for name, margin in margins.items()}
    return Model(_weights(examples), margins, foreign)


def _cross_validated(examples: Sequence[Example]) -> dict[str, list[Guess]]:
    """For each type, the pages where it leads, by a model that saw none of their domains."""
    guesses: dict[str, list[Guess]] = defaultdict(list)
    for fold in range(FOLDS):
        model = Model(_weights([one for one in examples if one.fold != fold]), {}, {})
        for in_wat in (False, True):
            unseen = [one.as_in_wat() if in_wat else one for one in examples if one.fold == fold]
            for name, leads in model.leads(batch_of_pages(unseen)).items():
                pairs = zip(leads.to_pylist(), unseen, strict=True)
                guesses[name] += [
                    Guess(lead, one.label == name, (one.source, in_wat)) for lead, one in pairs if lead > 0
                ]
    return guesses


def _safe_margin(guesses: Sequence[Guess]) -> int | None:
    """The least at which a type errs rarely in all, and in each group, so that no large group hides a small one.

    A group may have one error however small it is. Otherwise a single odd page would set the margin.
    """
    for margin in sorted({guess.lead for guess in guesses if guess.lead >= _LEAST_MARGIN}):
        given = Counter(guess.group for guess in guesses if guess.lead >= margin)
        wrong = Counter(guess.group for guess in guesses if guess.lead >= margin and not guess.is_right)
        if wrong.total() <= _MOST_WRONG * given.total() and all(
            errors <= max(1, _MOST_WRONG * given[group]) for group, errors in wrong.items()
        ):
            return margin
    return None


def _weights(examples: Sequence[Example]) -> dict[str, list[int]]:
    """One model learns each page twice: whole, and as a WAT file shows it."""
    both = [*examples, *(one.as_in_wat() for one in examples)]
    features = _feature_sets(both)
    terms = _terms(both, features)
    rows: list[defaultdict[str, float]] = [defaultdict(float) for _ in both]
    for row, of_page in zip(rows, features, strict=True):
        for feature in sorted(of_page & terms.keys()):
            for term, scale in terms[feature].items():
                row[term] += scale

    # Balanced, since the labelled pages are mostly articles, and the web is not.
    regression = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000, tol=1e-8)
    columns = DictVectorizer().fit(rows)
    regression.fit(columns.transform(rows), [CLASSES.index(one.label) for one in both])
    names, weights = sorted(terms), {}
    for name, total in zip(names, columns.transform(map(terms.get, names)) @ regression.coef_.T, strict=True):
        total += regression.intercept_ * name.startswith(f"{_ALWAYS}:")
        if any(rounded := [round(_UNITS * weight) for weight in total]):
            weights[name] = rounded
    return weights


def _terms(examples: Sequence[Example], features: Sequence[set[str]]) -> dict[str, dict[str, float]]:
    """What each feature adds to the regression's columns: to its own, and to that of its kindred words."""
    sightings = {(feature, one.page.domain) for one, found in zip(examples, features, strict=True) for feature in found}
    own = {
        feature: {feature: _SCALES.get(feature.partition(":")[0], 1.0)}
        for feature, domains in Counter(feature for feature, _ in sightings).items()
        if domains >= _LEAST_DOMAINS
    }
    return {feature: own.get(feature, {}) | _KINDRED.get(feature, {}) for feature in own | _KINDRED}


def _feature_sets(examples: Sequence[Example]) -> list[set[str]]:
    sets: list[set[str]] = [set() for _ in examples]
    for kind, (rows, values) in features_of(batch_of_pages(examples)).items():
        for row, value in zip(rows.to_pylist(), values.to_pylist(), strict=True):
            sets[row].add(f"{kind}:{value}")
    return sets
