"""What can go wrong."""

from collections.abc import Sequence
from typing import Any


class Error(Exception):
    """The base of Sower's exceptions. `diagnostics` holds a ruleset's mistakes, as `check` gives them."""

    def __init__(self, message: str, diagnostics: Sequence[dict[str, Any]] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class FileError(Error):
    """There is no such game, or a file cannot be read or written."""


class RulesetError(Error, ValueError):
    """The ruleset has mistakes, which `diagnostics` lists."""


class ChoiceError(Error, ValueError):
    """The ruleset has no such variant, reading or param, or the value is not allowed."""


class FragmentError(Error, ValueError):
    """The ruleset is a fragment, which can be audited but not played."""


class PositionError(Error, ValueError):
    """The text is not a position of this game."""


class IllegalMoveError(Error, ValueError):
    """The move cannot be played."""


class RequestError(Error, ValueError):
    """There is no such player, or a study cannot be made as it was asked for."""


class ForfeitError(Error):
    """A program or a function that was asked for a move gave no legal one."""
