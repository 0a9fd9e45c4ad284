class InputError(Exception):
    """Something that a person asked for or gave cannot be used. The message says why, in their terms."""


class TemporaryError(Exception):
    """Another attempt may succeed. The message is fit for the public."""
