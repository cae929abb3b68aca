import copy
import pickle
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sower


def test_azigo_is_played_to_a_capture():
    game, chance = sower.Game("azigo"), random.Random(1)
    seeds = sum(map(sum, game.rows)) + sum(game.stores)
    for _ in range(2000):
        before = sum(game.stores)
        game.play(chance.choice(game.moves()))
        if sum(game.stores) > before:
            break
    assert sum(game.stores) > before
    assert sum(map(sum, game.rows)) + sum(game.stores) == seeds


def test_a_kalah_ending_as_worked_on_paper():
    game = sower.Game("kalah", "1,0,0,0,0,0/0,5,0,0,0,0 21,21 south")
    game.play("A1")
    assert (game.moves(), game.scores, game.played) == ([], [27, 21], ["A1"])
    assert (game.outcome["kind"], game.outcome["winner"]) == ("win", 0)
    assert game.undo() and not game.undo()
    assert game.outcome is None


def test_a_name_from_an_earlier_position_is_read_anew():
    game = sower.Game("oware")
    stale = game.moves()[0]
    game.play(stale)
    game.moves()
    with pytest.raises(sower.IllegalMoveError, match="A1 is South's"):
        game.play(stale)
    game.reset()
    assert game.moves()[0] == "A1"
    assert game.perft(6) == 27332


def test_copies_are_equal_and_apart():
    game = sower.Game("oware")
    game.play("A3")
    for other in game.copy(), copy.copy(game), copy.deepcopy(game), sower.Game("oware", game.position):
        assert other == game and other.key == game.key
        other.play("B1")
        assert other != game and other.key != game.key
    assert game != "oware"
    assert len({sower.Ruleset("Oware"), sower.Ruleset("oware"), sower.Ruleset("kalah")}) == 2


def test_pickles_need_no_files_and_keep_the_moves():
    Path("base.sow").write_text('extends "kalah"\n')
    Path("my.sow").write_text('extends "base"\ngame "Mine"\n')
    game = sower.Game(sower.Ruleset("my.sow:seeds=3"), "1,0,0,2,0,1/0,5,0,0,0,1 13,13 south")
    game.play("A6")
    saved = pickle.dumps((game, sower.Computer("greedy"), sower.Computer("cmd:true", answer_within=2)))
    Path("base.sow").unlink()
    Path("my.sow").unlink()
    again, computer, program = pickle.loads(saved)
    assert (again, again.played, again.ruleset.name, again.ruleset.title) == (game, ["A6"], "my:seeds=3", "Mine")
    assert (computer.choose(again), program.name) == ("A1", "cmd:true")
    assert again.undo() and again.stores == [13, 13]


def test_a_board_draws_itself():
    ruleset = sower.Ruleset.parse('extends "kalah"')
    assert ElementTree.fromstring(sower.Game(ruleset)._repr_svg_()).tag.endswith("svg")
    assert "A |" in str(sower.Game(ruleset))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: sower.Game("owar"), sower.FileError, "did you mean `oware`"),
        (lambda: sower.Game("kalah:sedes=3"), sower.ChoiceError, "seeds"),
        (lambda: sower.Game(sower.Ruleset.parse("board 2 x 6")), sower.FragmentError, "fragment"),
        (lambda: sower.Game("oware", "1,2"), sower.PositionError, "."),
        (lambda: sower.Game("oware").play_action(6), sower.IllegalMoveError, "action 6, `B1`, is not legal"),
        (lambda: sower.Game("oware").play_action(-1), sower.IllegalMoveError, "the actions are 0 to 12"),
        (lambda: sower.Game(3), TypeError, "a game is given by its name"),
        (lambda: sower.Computer("hrd"), sower.RequestError, "did you mean `hard`"),
        (lambda: sower.Computer(lambda game: "B1").choose(sower.Game("oware")), sower.ForfeitError, "played `B1`"),
        (lambda: sower.simulate("oware", games=-1), sower.RequestError, "`games` cannot be -1"),
        (lambda: sower.audit("oware", effort=float("nan")), sower.RequestError, "`effort` must be from"),
        (lambda: sower.solve("oware", time=-1), sower.RequestError, "`time` must be"),
    ],
)
def test_each_mistake_has_its_exception(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_ruleset_error_carries_its_diagnostics_through_a_pickle(command):
    Path("my.sow").write_text("board 2 x 6\nstart 4 eech\n")
    with pytest.raises(sower.RulesetError, match="start 4 eech") as caught:
        sower.Game(Path("my.sow"))
    again = pickle.loads(pickle.dumps(caught.value))
    assert again.diagnostics == command("check my.sow")["diagnostics"] == sower.check("my.sow")["diagnostics"]
