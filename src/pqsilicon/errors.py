"""The errors that a user can meet. Each carries the exit status of the command line."""


class PqsiliconError(Exception):
    """The base of every error that is not a bug in pqsilicon."""

    exit_status = 3


class CoreFault(PqsiliconError):
    """The simulated core misbehaved, in some way other than giving a wrong value."""

    exit_status = 1


class Hung(CoreFault):
    """The core reached the cycle limit."""


class ProtocolViolation(CoreFault):
    """The core broke a rule of the job interface."""


class AssertionFailed(CoreFault):
    """An assertion in the RTL failed, or the RTL ended the simulation."""


class InputError(PqsiliconError):
    """A file or an argument is wrong."""

    exit_status = 2


class ToolError(PqsiliconError):
    """A tool could not be installed, or it failed."""

    exit_status = 3
