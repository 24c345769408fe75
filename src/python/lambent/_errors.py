"""Exceptions and warnings. Their messages are those of the command line."""


class Error(Exception):
    """The base of Lambent's exceptions."""


class InputError(Error, ValueError):
    """A bad file, argument or scene: what gives exit status 2."""


class MachineError(Error, RuntimeError):
    """A device, memory or a disk failed: what gives exit status 3."""


class LambentWarning(UserWarning):
    """Something was skipped or guessed, and the work went on."""
