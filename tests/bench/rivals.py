"""The other programs that Sower is measured against."""

import json
import random
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

# Aalina's letter for each hole of Oware.
LETTERS = dict(
    zip(["A1", "A2", "A3", "A4", "A5", "A6", "B6", "B5", "B4", "B3", "B2", "B1"], "ABCDEFabcdef", strict=True)
)


class Spiel:
    """Uniformly random games played wholly inside OpenSpiel's C++."""

    def __init__(self, name: str) -> None:
        self.game = pyspiel.load_game(name)
        players = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]

        def length() -> int:
            state = self.game.new_initial_state()
            pyspiel.evaluate_bots(state, players, 0)
            return len(state.history())

        # Playouts do not report their lengths, so the mean comes from other random games.
        self.mean_length = statistics.fmean(length() for _ in range(10_000))

    def moves_a_second(self, seed: int) -> float:
        playouts = round(1_000_000 / self.mean_length)
        # A search of one simulation does nothing but have the evaluator play out its root.
        evaluator = pyspiel.RandomRolloutEvaluator(playouts, seed)
        search = pyspiel.MCTSBot(self.game, evaluator, 1.0, 1, 100, False, seed, False)
        start = self.game.new_initial_state()
        began = time.process_time()
        search.mcts_search(start)
        return playouts * self.mean_length / (time.process_time() - began)


class Talker:
    """A program that answers each line."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, lines: str, reply_begins: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(lines, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith(reply_begins):
                return str(line)
        sys.exit(f"{self.process.args!r} stopped without an answer to {lines}")

    def request(self, **fields: object) -> Any:
        reply = json.loads(self.ask(json.dumps(fields), "{"))
        if not reply["ok"]:
            sys.exit(f"{fields}: {reply['error']}")
        return reply


def match_against_aalina(sower: Path, aalina: str, openings: int) -> list[float]:
    """Sower's points in each game of Oware, from random four-move openings played from both seats."""
    referee, player = (Talker([str(sower), "engine"]) for _ in range(2))
    rival, points = Talker(shlex.split(aalina)), []
    for game in range(2 * openings):
        seat, chance, letters = game % 2, random.Random(game // 2), ""
        state = referee.request(cmd="load", game="oware")
        while state["result"] is None:
            if len(letters) < 4:
                move = chance.choice(state["moves"])["move"]
            elif state["player"] == seat:
                player.request(cmd="load", game="oware", position=state["position"])
                move = player.request(cmd="go", player="default:time=100ms", values=False)["move"]
            else:
                letter = rival.ask(f"position startpos moves {letters}\ngo movetime 100", "bestmove").split()[1]
                move = next(hole for hole in LETTERS if LETTERS[hole] == letter)
            letters += LETTERS[move]
            state = referee.request(cmd="play", move=move)
        winner = state["result"]["winner"]
        points.append(0.5 if winner is None else float(winner == seat))
    return points
