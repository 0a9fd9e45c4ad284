from collections.abc import Iterator, Sequence

from studies.builds.products import Product


def passes(products: Sequence[Product]) -> Iterator[list[Product]]:
    """The products in an order to make them: each whole one alone, and as many split ones together as can be."""
    left = list(products)
    while left:
        unmade = {product.name for product in left}
        chosen = [one for one in left if not one.split and unmade.isdisjoint(one.reads)][:1]
        if not chosen:
            for product in left:
                if product.split and unmade.isdisjoint(product.reads):
                    chosen.append(product)
                    if not product.sums:  # totals are known only after the last group
                        unmade.remove(product.name)
        yield chosen
        left = [product for product in left if product not in chosen]
