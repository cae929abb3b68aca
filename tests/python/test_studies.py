import json
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pytest
import sower

SIX = "board 2 x 6\nstart 4 each\nsow { direction anticlockwise; laps single }\ncapture <6> { in opponent holes }\n"


def test_each_study_gives_what_its_command_gives(command):
    Path("notes.txt").write_text("A3 B2 A1")
    Path("bit.sow").write_text('board 2 x 3\nstart 2 each\nexample "seen" { play A2; expect row A [3 0 2] }\n')
    assert sower.audit("wari") == command("audit wari")
    assert sower.fit("bit.sow", effort=0.01) == command("fit bit.sow --effort 0.01")
    assert sower.collate("kalah", "kalah:seeds=3") == command("collate kalah kalah:seeds=3")
    assert sower.similar("oware", "bit.sow") == command("similar oware bit.sow")
    assert sower.replay("oware", "notes.txt") == command("replay oware notes.txt")
    assert sower.solve("kalah:holes=3,seeds=2", moves=True) == command("solve kalah:holes=3,seeds=2 --moves")
    assert sower.balance("kalah", effort=0.001, seed=2) == command("balance kalah --effort 0.001 --seed 2")
    assert sower.diff("wari", "wari:timing=last-seed") == command("diff wari wari:timing=last-seed")
    assert sower.simulate("bao", games=9, players="easy") == command("simulate bao --games 9 --player easy")
    assert sower.explain("azigo") == command("explain azigo")
    assert sower.catalogue() == command("list")


def test_a_snapshot_is_written_and_then_catches_an_edit(command):
    Path("six.sow").write_text(SIX)
    assert sower.test("six.sow", strict=True)["failed"] == 1
    assert sower.test(Path("six.sow"), accept=True)["rulesets"][0]["snapshot"] == "written"
    assert sower.test("six.sow")["rulesets"][0]["snapshot"] == "matches"
    Path("six.sow").write_text(SIX.replace("<6>", "<5>"))
    assert sower.test("six.sow") == command("test six.sow")
    assert sower.test(".")["failed"] == 1


def test_a_study_begins_where_a_game_stands():
    game = sower.Game("kalah", "1,0,0,0,0,1/0,5,0,0,0,0 20,21 south")
    game.play("A6")
    assert sower.solve(game)["line"] == ["A1"]
    assert sower.simulate(game, games=5)["wins"] == [5, 0]
    assert sower.audit(game, effort=0.01)["position"] == game.position


@pytest.mark.parametrize("method", {"spawn", "fork"} & set(multiprocessing.get_all_start_methods()))
def test_shards_from_other_processes_merge_to_one_run(method, command):
    Path("six.sow").write_text(SIX)
    ruleset, options = sower.Ruleset("six.sow"), {"games": 300, "players": ["easy", "random"], "max_moves": 200}
    whole = command("simulate six.sow --games 300 --player easy --player random --max-moves 200")
    audit = sower.audit(ruleset, effort=0.01)
    Path("six.sow").unlink()
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        shards = list(pool.map(partial(sower.shard, ruleset, of=3, **options), [3, 1, 2]))
        assert pool.submit(sower.audit, ruleset, effort=0.01).result(timeout=120) == audit
    assert sower.merge(shards) == whole
    for number, shard in enumerate(shards):
        Path(f"{number}.json").write_text(json.dumps(shard))
    assert command("merge .") == whole
    with pytest.raises(sower.RequestError, match="shard 2/3 is missing"):
        sower.merge(shards[:2])


def test_a_function_may_leave_its_copy_changed():
    def untidy(game):
        first = game.moves()[0]
        game.play(game.moves()[-1])
        return first

    tidy = sower.Computer(lambda game: game.moves()[0], name="untidy")
    one, other = (sower.simulate("oware", games=20, players=[bot, "random"]) for bot in (untidy, tidy))
    assert one == other and "forfeits" not in one


def test_a_function_that_raises_forfeits_with_the_place():
    def broken(game):
        return game.moves()[99]

    with pytest.raises(sower.ForfeitError) as caught:
        sower.Computer(broken).choose(sower.Game("oware"))
    assert isinstance(caught.value.__cause__, IndexError)
    with pytest.warns(UserWarning, match="forfeited . of its games"):
        report = sower.round_robin("oware", [broken, "random", lambda game: None], games=2)
    first, second = (report["matches"][index]["forfeits"][0] for index in (0, 2))
    assert first["cause"] == "crashed" and "IndexError" in first["reason"] and "in broken" in first["reason"]
    assert (second["cause"], second["reason"]) == ("unreadable", "it returned None in place of a move's name")


@pytest.mark.parametrize(
    ("call", "is_partial"),
    [
        (lambda: sower.simulate("oware", games=10**15), lambda result: result["interrupted"]),
        (lambda: sower.solve("kalah:seeds=6", memory=16), lambda result: result["obstacle"] == "interrupted"),
        (lambda: sower.Computer("alphabeta:time=1h").choose(sower.Game("oware")), lambda result: result[0] == "A"),
        (lambda: sower.Game("oware").perft(40), lambda result: result >= 0),
    ],
)
def test_a_long_call_lets_other_threads_run_and_heeds_ctrl_c(call, is_partial):
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        call()
    assert is_partial(caught.value.result)


def test_functions_run_on_the_callers_thread_and_are_told_apart():
    threads = set()

    def pick(index, game):
        threads.add(threading.get_ident())
        return game.moves()[index]

    report = sower.round_robin("kalah", [partial(pick, 0), partial(pick, -1)], games=20, threads=4)
    assert threads == {threading.get_ident()}
    assert sorted((row["index"], row["player"]) for row in report["ratings"]) == [(0, "partial"), (1, "partial #2")]
    assert sower.simulate("kalah", games=9, players=sower.Computer(partial(pick, 0), name="random"))["independent"] == 1


def test_ctrl_c_within_a_function_stops_the_study_and_is_no_forfeit():
    def interrupted(game):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        sower.simulate("kalah", games=10**9, players=interrupted)
    assert caught.value.result["games"] == 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_forked_process_leaves_its_parents_program_alone():
    Path("bot.sh").write_text("""while read -r line; do echo '{"move": "A1"}'; done""")
    program, game = sower.Computer("cmd:sh bot.sh"), sower.Game("oware")
    assert program.choose(game) == "A1"
    child = multiprocessing.get_context("fork").Process(target=program.choose, args=[game])
    child.start()
    child.join()
    assert (child.exitcode, program.choose(game)) == (0, "A1")
