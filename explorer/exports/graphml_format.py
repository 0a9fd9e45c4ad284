from typing import IO

from studies.graph.graphml import graphml
from studies.versions.access import Index


def write_graphml(index: Index, target: IO[bytes]) -> None:
    target.writelines(text.encode() for text in graphml(index))
