class Error(Exception):
    """The base of this package's exceptions."""


class InputError(Error):
    """A model, an option or data was refused. The message names the cause and the way out."""


class CheckError(Error):
    """A check on a design failed: a broken bus rule, a hang, a fault in another program."""


class Notice(UserWarning):
    """The category of this package's warnings."""
