"""The one error that the command line shows without a traceback."""


class Refusal(Exception):
    """Bad input or an unfit host. The message names the cause and what to do."""
