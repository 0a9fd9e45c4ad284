"""What a dataset may be called, in addresses and commands too."""

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"


def mention(name: str, version: int | None) -> str:
    """How a command, a script or the parameter `with` names a build."""
    return f"{name}@{version}" if version else name
