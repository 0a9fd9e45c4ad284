"""What builds and their rows are called where they stand together."""

from collections.abc import Sequence

from ingest.reading.language_codes import language_name
from studies.index.versions import Index
from studies.tables.declaration import Row


def labels(indexes: Sequence[Index]) -> list[str]:
    """Each one's dataset, and its version too if another version of that dataset is among them."""

    def label(index: Index) -> str:
        if all(one.dataset != index.dataset or one.version == index.version for one in indexes):
            return index.dataset.name
        return f"{index.dataset}@{index.version}" if index.version else f"{index.dataset} (provisional)"

    return [label(index) for index in indexes]


def pair_name(row: Row, between: str = "→") -> str:
    return f"{language_name(row['source'])} {between} {language_name(row['target'])}"
