"""Which products a build makes, and in what order. Both follow from what each product reads."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter

from ingest.recipes.relations import RELATIONS
from studies.builds.products import Product, SqlProduct

FACTS = "facts"  # a study's product of this name has one row, which goes into the manifest


@dataclass(frozen=True)
class Definitions:
    """What the studies declare, in the form in which a build takes it."""

    products: Sequence[Product]
    stored: Set[str]  # the short names of the products that a build keeps
    constants: Mapping[str, int]
    columns: Mapping[str, dict[str, str]]  # each table's, with their definitions
    made_from: Mapping[str, list[str]]  # of the tables that declare it
    stand_in_columns: Mapping[str, dict[str, dict[str, str]]]  # in place of `columns`, if a build has this product

    def columns_with(self, products: Iterable[str]) -> dict[str, dict[str, str]]:
        return dict(ChainMap(*(self.stand_in_columns.get(name, {}) for name in products), dict(self.columns)))


@dataclass(frozen=True)
class Plan:
    products: Sequence[Product]  # each after all that it reads
    stored: Sequence[Product]
    facts: Sequence[Product]
    constants: Mapping[str, int]

    def readers(self, name: str) -> list[Product]:
        return [product for product in self.products if name in product.reads]


def make_plan(products: Sequence[Product], given: Set[str], stored: Set[str], constants: Mapping[str, int]) -> Plan:
    """Of the products with one name, the first that can be made from the `given` relations is used."""
    _check(products, stored)
    namesakes = defaultdict(list)
    for product in products:
        namesakes[product.name].append(product)

    @cache
    def chosen(name: str) -> Product | None:
        return next((one for one in namesakes[name] if all(read in given or chosen(read) for read in one.reads)), None)

    ordered: dict[str, Product] = {}

    def add(names: Iterable[str]) -> None:
        """Depth first, so that a product's inputs can be deleted soon after they are made."""
        for name in names:
            if name not in ordered and (product := chosen(name)):
                add(product.reads)
                ordered[name] = product

    add(product.name for product in products if product.short_name in {*stored, FACTS})
    made = list(ordered.values())
    return Plan(
        made,
        [product for product in made if product.short_name in stored],
        [product for product in made if product.short_name == FACTS],
        constants,
    )


def _check(products: Sequence[Product], stored: Set[str]) -> None:
    names = {product.name for product in products}
    graph: TopologicalSorter[str] = TopologicalSorter()
    for product in products:
        if unknown := set(product.reads) - names - RELATIONS:
            raise ValueError(f"{product.name} reads {min(unknown)}, which is no product.")
        if any(other.name == product.name and other.version != product.version for other in products):
            raise ValueError(f"{product.name} and its stand-in must have the same version.")
        graph.add(product.name, *product.reads)
    graph.prepare()  # raises on a circle
    for short_name in stored:
        owners = {one.name for one in products if one.short_name == short_name and isinstance(one, SqlProduct)}
        if len(owners) != 1:
            raise ValueError(f"A table reads {short_name}, so exactly one study must have a {short_name}.sql.")
