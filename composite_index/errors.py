"""The errors that cindex raises on purpose. Each message names the place and the cure."""


class CindexError(Exception):
    """The root of every cindex error. `status` is the command's exit status."""

    status = 1


class DataError(CindexError):
    """The data, a model or a file can't be used as it is."""


class UsageError(CindexError):
    """The options are wrong, contradict each other or can't take effect."""

    status = 2


class DriftError(CindexError):
    """The data or the ranking moved past a limit, so nothing was published."""

    status = 3


class CindexWarning(UserWarning):
    """Something was left out or guessed. The Python API issues these; the command prints them."""
