"""What builds are called where they stand together."""

from collections.abc import Sequence

from studies.versions.access import Index


def labels(indexes: Sequence[Index]) -> list[str]:
    """Each one's dataset, and its version too if another version of that dataset is among them."""

    def label(index: Index) -> str:
        if all(one.dataset != index.dataset or one.version == index.version for one in indexes):
            return index.dataset.name
        return f"{index.dataset}@{index.version}" if index.version else f"{index.dataset} (provisional)"

    return [label(index) for index in indexes]
