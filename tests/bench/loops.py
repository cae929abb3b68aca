"""The same random games of Kalah, driven from Python through Sower's package and through OpenSpiel's."""

import random
import time
from collections.abc import Callable

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]
import sower  # type: ignore[import-not-found, unused-ignore]

GAMES = 10_000


def _moves_a_second(play: Callable[[random.Random], int]) -> float:
    chance, began = random.Random(0), time.process_time()
    return sum(play(chance) for _ in range(GAMES)) / (time.process_time() - began)


def by_names() -> float:
    ruleset = sower.Ruleset("kalah")

    def play(chance: random.Random) -> int:
        game, length = sower.Game(ruleset), 0
        while moves := game.moves():
            game.play(chance.choice(moves))
            length += 1
        return length

    return _moves_a_second(play)


def by_actions() -> float:
    ruleset = sower.Ruleset("kalah")

    def play(chance: random.Random) -> int:
        game, length = sower.Game(ruleset), 0
        while actions := game.legal_actions():
            game.play_action(chance.choice(actions))
            length += 1
        return length

    return _moves_a_second(play)


def in_open_spiel() -> float:
    rules = pyspiel.load_game("mancala")

    def play(chance: random.Random) -> int:
        state, length = rules.new_initial_state(), 0
        while actions := state.legal_actions():
            state.apply_action(chance.choice(actions))
            length += 1
        return length

    return _moves_a_second(play)
