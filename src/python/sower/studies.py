"""The studies. Each does what the command of its name does, and returns what that prints with `--json`.

An option that is left as None has the command's default. A study that is given a `Game` begins from where that stands.
"""

import json
import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from sower import _native
from sower._native import Computer, Game, Ruleset

Path: TypeAlias = str | os.PathLike[str]
Rules: TypeAlias = Path | Ruleset | Game
Player: TypeAlias = str | Computer | Callable[[Game], str]
Report: TypeAlias = dict[str, Any]


def _paths(paths: Path | Iterable[Path]) -> list[Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def _players(players: Player | Iterable[Player]) -> list[Player]:
    return list(players) if isinstance(players, Iterable) and not isinstance(players, str) else [players]


def _warning_of_forfeits(report: Report) -> Report:
    """A bot that fails would otherwise look merely weak."""
    forfeits = [each for match in report.get("matches", [report]) for each in match.get("forfeits", [])]
    for first in {each["player"]: each for each in reversed(forfeits)}.values():
        games = sum(each["games"] for each in forfeits if each["player"] == first["player"])
        warnings.warn(f"{first['player']} forfeited {games} of its games; {first['reason']}", stacklevel=3)
    return report


def catalogue() -> list[Report]:
    """The games of the catalogue, as `sower list` gives them."""
    return _native.catalogue()


def check(game: Path | Ruleset) -> Report:
    """Every error and warning in a ruleset, under each variant and reading. A mistake raises nothing."""
    return _native.check(game)


def explain(game: Rules) -> Report:
    """The rules in plain English."""
    return _native.explain(game)


def audit(
    game: Rules,
    *,
    records: Path | Iterable[Path] = (),
    effort: float | None = None,
    max_moves: int | None = None,
    seed: int = 0,
) -> Report:
    """What a description leaves open, what it gets wrong, and which reading fits its examples and `records`."""
    position = game.position if isinstance(game, Game) and game != Game(game.ruleset) else None
    return _native.audit(
        game, {"records": _paths(records), "position": position, "effort": effort, "max_moves": max_moves, "seed": seed}
    )


def fit(game: Rules, *, records: Path | Iterable[Path] = (), effort: float | None = None) -> Report:
    """The rules that a file's examples and `records` allow, keeping all that it states."""
    return _native.fit(game, {"records": _paths(records), "effort": effort})


def collate(*games: Rules) -> Report:
    """Where several accounts of a game agree, contradict each other, or are silent."""
    return _native.collate(games)


def similar(game: Rules, *paths: Path) -> Report:
    """The catalogue, and the rulesets or folders in `paths`, ranked by how like a game they are."""
    return _native.similar(game, paths)


def replay(
    game: Rules, file: Path, *, notation: str | None = None, lines: bool = False, other_rules: bool = False
) -> Report:
    """Checks each game in a file of records against the rules."""
    return _native.replay(game, file, {"notation": notation, "lines": lines, "other_rules": other_rules})


def simulate(
    game: Rules,
    *,
    games: int | None = None,
    players: Player | Iterable[Player] = "random",
    rotate: bool = False,
    random_opening: int | None = None,
    max_moves: int | None = None,
    max_laps: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Report:
    """Plays many games, with one player in all seats or one in each, and counts who wins and how."""
    limits = {"random_opening": random_opening, "max_moves": max_moves, "max_laps": max_laps, "threads": threads}
    report = _native.simulate(game, dict(limits, games=games, players=_players(players), rotate=rotate, seed=seed))
    return _warning_of_forfeits(report)


def round_robin(
    game: Rules,
    players: Iterable[Player],
    *,
    games: int | None = None,
    random_opening: int | None = None,
    max_moves: int | None = None,
    max_laps: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Report:
    """Plays `games` games between each pair of players in a game for two, and rates them."""
    limits = {"random_opening": random_opening, "max_moves": max_moves, "max_laps": max_laps, "threads": threads}
    report = _native.round_robin(game, dict(limits, games=games, players=_players(players), seed=seed))
    return _warning_of_forfeits(report)


def shard(
    game: Rules,
    number: int,
    of: int,
    *,
    games: int | None = None,
    players: Player | Iterable[Player] = "random",
    rotate: bool = False,
    random_opening: int | None = None,
    max_moves: int | None = None,
    max_laps: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Report:
    """Plays one of so many equal parts of a simulation, counted from 1. `games` is the size of the whole."""
    limits = {"random_opening": random_opening, "max_moves": max_moves, "max_laps": max_laps, "threads": threads}
    options = dict(limits, games=games, players=_players(players), rotate=rotate, seed=seed)
    return _native.shard(game, (number, of), options)


def merge(shards: Iterable[Report]) -> Report:
    """Adds up all the shards of a simulation, in any order, to what `simulate` would have given.

    Each is what `shard` returned, or what `json.load` reads from a shard's file.
    """
    return _native.merge([json.dumps({**each}) for each in shards])


def solve(
    game: Rules,
    *,
    moves: bool = False,
    winner: bool = False,
    memory: int | None = None,
    time: float | None = None,
    threads: int | None = None,
) -> Report:
    """The result of best play, and a line that reaches it. `memory` is in MiB and `time` in seconds."""
    return _native.solve(game, {"moves": moves, "winner": winner, "memory": memory, "time": time, "threads": threads})


def balance(
    game: Rules,
    *,
    effort: float | None = None,
    max_moves: int | None = None,
    player: Player | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Report:
    """Whether a game is fair, whether it ends, whether skill pays, and whether each rule matters."""
    report = _native.balance(
        game, {"effort": effort, "max_moves": max_moves, "player": player, "threads": threads, "seed": seed}
    )
    return _warning_of_forfeits(report)


def diff(
    first: Rules,
    second: Rules,
    *,
    positions: int | None = None,
    moves: int | None = None,
    max_moves: int | None = None,
    seed: int = 0,
) -> Report:
    """The shortest play after which two games differ."""
    return _native.diff(first, second, {"positions": positions, "moves": moves, "max_moves": max_moves, "seed": seed})


def test(game: Path | Ruleset, *more: Path | Ruleset, accept: bool = False, strict: bool = False) -> Report:
    """Plays the examples of rulesets or folders, and compares their behaviour with their snapshots.

    `accept` records the changes. With `strict`, a missing snapshot is a failure.
    """
    return _native.test((game, *more), {"accept": accept, "strict": strict})


# pytest would take it for a test in any module that imports it by name.
test.__test__ = False  # type: ignore[attr-defined]
