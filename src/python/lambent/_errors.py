"""Exceptions and warnings. Their messages are those of the command line."""

import inspect
import warnings


class Error(Exception):
    """The base of Lambent's exceptions."""


class InputError(Error, ValueError):
    """A bad file, argument or scene: what gives exit status 2."""


class MachineError(Error, RuntimeError):
    """A device, memory or a disk failed: what gives exit status 3."""


class LambentWarning(UserWarning):
    """Something was skipped or guessed, and the work went on."""


def warn(message: str) -> None:
    """Blames the nearest caller outside the package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LambentWarning, stacklevel=level)
