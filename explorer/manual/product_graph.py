"""The graph of products for the manual, as Mermaid diagrams."""

from collections.abc import Iterator

from studies.builds.products import Product, SqlProduct
from studies.registry import definitions

HEADING = "## The graph of products"


def product_graph() -> str:
    introduction = (
        "Builds store the products that are drawn as cylinders, and "
        "those with double sides are Python functions. A dotted arrow leads to a stand-in, for imported pairs or a "
        "web graph."
    )
    studies = dict.fromkeys(product.name.partition(".")[0] for product in definitions().products)
    return "\n\n".join([HEADING, introduction, *(f"### `{name}`\n\n{_diagram(name)}" for name in studies)]) + "\n"


def _diagram(study: str) -> str:
    return "\n".join(["```mermaid", "flowchart LR", *(f"  {line}" for line in _arrows(study)), "```"])


def _arrows(study: str) -> Iterator[str]:
    drawn = set()
    for product in definitions().products:
        if product.name.startswith(f"{study}."):
            inputs = " & ".join(name.removeprefix(f"{study}.") for name in product.reads)
            arrow = "-.->" if product.name in drawn else "-->"
            yield f"{inputs} {arrow} {_node(product)}" if inputs else _node(product)
            drawn.add(product.name)


def _node(product: Product) -> str:
    name = product.short_name
    if name in definitions().stored:
        return f"{name}[({name})]"
    return name if isinstance(product, SqlProduct) else f"{name}[[{name}]]"
