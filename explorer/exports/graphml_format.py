from typing import IO

from studies.builds.reader import OpenBuild
from studies.graph.graphml import graphml


def write_graphml(build: OpenBuild, target: IO[bytes]) -> None:
    target.writelines(text.encode() for text in graphml(build))
