"""The one error that commands report without a traceback."""


class UsageError(Exception):
    """The call or its input is wrong. The message names the cause and the cure; the exit status is 2."""
