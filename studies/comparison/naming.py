"""What builds are called where they stand together."""

from collections.abc import Sequence

from studies.builds.reader import OpenBuild


def labels(builds: Sequence[OpenBuild]) -> list[str]:
    """Each one's dataset, and its version too if another version of that dataset is among them."""

    def label(build: OpenBuild) -> str:
        if all(one.name != build.name or one.version == build.version for one in builds):
            return build.name
        return f"{build.name}@{build.version}" if build.version else f"{build.name} (provisional)"

    return [label(build) for build in builds]
