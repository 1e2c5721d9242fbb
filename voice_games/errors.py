"""Failures that are told to the user in plain words, with no traceback."""


class Failure(Exception):
    """Something went wrong. The message names the cause and the mend."""

    exit_status = 1


class UsageError(Failure):
    """The arguments, or a file that the user wrote, cannot be used."""

    exit_status = 2
