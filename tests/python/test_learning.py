import random

import pytest
import sower
from pettingzoo.test import api_test, seed_test
from sower.pettingzoo import env

PLAYABLE = [game["name"] for game in sower.catalogue() if game["playable"]]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", ["oware", "azigo", "bao", "raja-pasu-mandiri", "qelat", "tchuka-ruma"])
def test_pettingzoo_accepts_the_environment(game):
    api_test(env(game, max_moves=300), num_cycles=400)
    seed_test(lambda: env(game, max_moves=50))


def test_in_every_game_each_legal_move_has_an_action_of_its_own():
    chance = random.Random(0)
    for name in PLAYABLE:
        game = sower.Game(name)
        actions, length = game.ruleset.actions, len(game.features())
        assert len(set(actions)) == len(actions)
        while (legal := game.legal_actions()) and len(game.played) < 80:
            assert len(set(legal)) == len(legal) == len(game.moves()), name
            assert len(game.features()) == length, name
            index = chance.randrange(len(legal))
            expected = game.moves()[index]
            game.play_action(legal[index])
            assert game.played[-1] == expected, name
            # An action's name is one that `play` takes.
            game.undo()
            game.play(actions[legal[index]])
            assert game.played[-1] == expected, name


def test_features_and_the_mask_as_worked_on_paper():
    game = sower.Game("kalah:holes=3,seeds=2")
    game.play("A1")
    assert game.features() == [0, 3, 3, 2, 2, 2, 0, 0, 0, 1, 1]
    assert game.action_mask() == [False, False, False, True, True, True, False]


def test_the_winner_is_rewarded_and_a_long_game_is_truncated():
    table = env(sower.Game("kalah", "1,0,0,0,0,0/0,5,0,0,0,0 21,21 south"))
    table.reset()
    table.step(0)
    assert table.rewards == {"player_0": 1, "player_1": -1} and all(table.terminations.values())
    table = env("oware", max_moves=1, render_mode="ansi")
    table.reset()
    table.step(0)
    assert all(table.truncations.values()) and not any(table.rewards.values())
    assert table.render() == str(table.unwrapped.game)
