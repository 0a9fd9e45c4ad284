"""Running a product's own SQL for a reader, over a part of its inputs. So a filter can never count in another way."""

import re
from collections.abc import Mapping
from functools import cache

from studies.builds.sql_files import product_files

_INPUT = re.compile(r"\b(FROM|JOIN) [a-z_]+\.([a-z_]+)")


def over_part_of_inputs(products: list[str], given: Mapping[str, str]) -> str:
    """A WITH clause in which each product has its short name. `given` has a query for each of the inputs."""
    steps = {name: f"{name} AS NOT MATERIALIZED ({query})" for name, query in given.items()}

    def add(name: str) -> None:
        if name not in steps:
            for _, read in _INPUT.findall(sql := _sql_by_name()[name]):
                add(read)
            steps[name] = f"{name} AS (\n" + _INPUT.sub(r"\1 \2", sql) + "\n)"

    for name in products:
        add(name)
    return f"WITH {', '.join(steps.values())}"


@cache
def _sql_by_name() -> dict[str, str]:
    return {file.path.stem: file.sql for file in reversed(product_files())}  # stand-ins come last, and lose
