"""What a dataset keeps of the pack that it came from."""

import msgspec

from ingest import storage
from ingest.models import Dataset
from ingest.recipes.inputs import Inputs


class Held(msgspec.Struct):
    """Its particulars."""

    identity: str = ""
    origin: str = ""  # which version it was, in words
    kind: str = ""  # that made its data
    notice: str = ""
    relations: list[str] = []
    has_inputs: bool = False

    @staticmethod
    def by(dataset: Dataset) -> "Held":
        return msgspec.convert(dataset.particulars, Held)


def write_inputs(dataset: Dataset, inputs: Inputs) -> None:
    """Apart from its row, since they may list 100,000 sites."""
    storage.write(_inputs_file(dataset), msgspec.json.encode(inputs))


def read_inputs(dataset: Dataset) -> Inputs:
    return msgspec.json.decode(storage.read(_inputs_file(dataset)), type=Inputs)


def _inputs_file(dataset: Dataset) -> str:
    return f"{dataset.folder}/inputs.json"
