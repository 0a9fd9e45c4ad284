"""What the studies declare, in the form in which a build takes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from studies.builds.manifest import Need, Provenance
from studies.builds.products import Product
from studies.versions.chosen_lists import RecipeList

# What a build with this provenance and these facts can answer.
Answers = Callable[[Provenance, Mapping[str, int]], Iterable[Need]]


@dataclass(frozen=True)
class Definitions:
    products: Sequence[Product]
    stored: Set[str]  # the short names of the products that a build keeps
    constants: Mapping[str, int]
    lists: Sequence[RecipeList]
    answers: Sequence[Answers]
    columns: Mapping[str, dict[str, str]]  # each table's, with their definitions
