"""What a dataset may be called, in addresses and commands too."""

MAX_NAME_LENGTH = 64
NAME_PATTERN = rf"[A-Za-z0-9][A-Za-z0-9_.-]{{0,{MAX_NAME_LENGTH - 1}}}"
MAX_DATASETS = 12  # in a trend


def mention(name: str, version: int | None) -> str:
    """How a command, a script or the parameter `with` names a build."""
    return f"{name}@{version}" if version else name
