from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from studies.charts.declaration import Chart
from studies.index.definitions import Answers
from studies.index.lists import ExtensibleList
from studies.index.products import PythonProduct
from studies.tables.declaration import Table


@dataclass(frozen=True)
class StudyDeclaration:
    """All that a study gives the site and the build, apart from its .sql files, which are found in its folder."""

    title: str
    tables: Sequence[Table]
    charts: Sequence[Chart] = ()
    products: Sequence[PythonProduct] = ()
    keeps: Sequence[str] = ()  # products to store, besides those that its tables read
    constants: Mapping[str, int] = field(default_factory=dict)  # the $names in its SQL
    lists: Sequence[ExtensibleList] = ()
    answers: Answers = lambda provenance, facts: ()
