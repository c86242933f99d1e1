"""Exceptions and warnings."""


class OnfloorError(Exception):
    """The base of onfloor's own exceptions."""

    result: object = None
    """The partial return value, if the call partly succeeded."""


class WrongCallError(OnfloorError, ValueError):
    """An argument or a setting is invalid, regardless of the store's contents."""


class NoDataError(OnfloorError, LookupError):
    """The requested games, players or teams are not in the store."""


class InputError(OnfloorError, ValueError):
    """A file, a frame or a query is invalid or unreadable."""


class StoreError(OnfloorError, OSError):
    """The store or an output file could not be read or written."""


class ModelError(OnfloorError):
    """A model could not be fitted."""


class NetworkError(OnfloorError, OSError):
    """A download failed."""


class CheckError(OnfloorError):
    """The command completed, but a requested check failed."""


class OnfloorWarning(UserWarning):
    """Data is missing or was skipped, so the result is incomplete."""
