"""The errors that users see as one message, without a traceback."""


class InputError(ValueError):
    """A file, setting or policy is at fault. The message says what, where, and what to do."""
