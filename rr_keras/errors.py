"""Errors that a user can mend."""

import difflib
from collections.abc import Iterable


class UserError(ValueError):
    """Bad input or a bad state of the user's files. Commands print it without a traceback."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> UserError:
    """The error for a name that is not among the valid ones."""
    choices = list(valid)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return UserError(f"Unknown {kind} {name!r}.{hint} Valid: {', '.join(choices)}.")
