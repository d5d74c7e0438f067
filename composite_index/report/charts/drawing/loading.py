"""Imports matplotlib so that the user's settings can't stop it, and leaves those settings as they were."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from composite_index.errors import DataError


@contextmanager
def quietly() -> Iterator[None]:
    """Keep matplotlib's notes on caches and settings off standard error, where they would have cron send mail."""
    logger, handler = logging.getLogger("matplotlib"), logging.NullHandler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def load_matplotlib() -> None:
    """Import it without MPLBACKEND, which may name a backend that only Jupyter's own environment has."""
    backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
    try:
        with quietly():
            matplotlib = import_module("matplotlib")
            import_module("matplotlib.figure")  # this finds the fonts
    except UnicodeDecodeError:
        raise DataError("matplotlib can't start, since a matplotlibrc file is not UTF-8. Save it as UTF-8.") from None
    finally:
        if backend is not None:
            os.environ["MPLBACKEND"] = backend
    if backend:
        with suppress(ValueError):  # the caller's own plots still go where they would have gone
            matplotlib.rcParams["backend"] = backend
