"""What a dataset may be called, in addresses and commands too."""

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"
