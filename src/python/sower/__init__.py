"""Plays and studies any mancala game that is written as a Sower ruleset.

>>> import sower
>>> game = sower.Game("kalah:seeds=3")
>>> game.play("A4")
>>> game.stores
[1, 0]
"""

from sower._native import VERSION as _VERSION
from sower._native import Computer, Game, Ruleset
from sower.errors import (
    ChoiceError,
    Error,
    FileError,
    ForfeitError,
    FragmentError,
    IllegalMoveError,
    PositionError,
    RequestError,
    RulesetError,
)
from sower.studies import (
    Player,
    audit,
    balance,
    catalogue,
    check,
    collate,
    diff,
    explain,
    fit,
    merge,
    replay,
    round_robin,
    shard,
    similar,
    simulate,
    solve,
    test,
)

__version__ = _VERSION
__all__ = [
    "ChoiceError",
    "Computer",
    "Error",
    "FileError",
    "ForfeitError",
    "FragmentError",
    "Game",
    "IllegalMoveError",
    "Player",
    "PositionError",
    "RequestError",
    "Ruleset",
    "RulesetError",
    "audit",
    "balance",
    "catalogue",
    "check",
    "collate",
    "diff",
    "explain",
    "fit",
    "merge",
    "replay",
    "round_robin",
    "shard",
    "similar",
    "simulate",
    "solve",
    "test",
]
