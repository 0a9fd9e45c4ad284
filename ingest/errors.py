class InputError(Exception):
    """Something that a person asked for or gave cannot be used. The message says why, in their terms."""
