"""Times Sower beside OpenSpiel and CMancala, and rewrites the figures of docs/speed.md.

The exit status is 1 if a target is missed.
"""

import argparse
import importlib.metadata
import json
import os
import platform
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 5
# Runs by the clock vary more than runs by CPU time.
ROUNDS = 61
# A process is timed only once it runs this long, so that starting it counts for little.
SHORTEST_SECONDS = 0.25
LONGEST_SECONDS = 300
# OpenSpiel's name for each game, and how many times its speed is required.
RIVALS = {"kalah": ("mancala", 2.5), "oware": ("oware", 4.0)}


@dataclass(frozen=True)
class Timing:
    output: str
    cpu: float
    wall: float

    def json(self) -> Any:
        return json.loads(self.output)

    def rate(self, field: str) -> float:
        return float(self.json()[field]) / self.cpu


def timed(command: Sequence[object], typed: str = "") -> Timing:
    """Runs a whole process, which must succeed."""

    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    words = [str(word) for word in command]
    cpu, wall = children(), time.perf_counter()
    done = subprocess.run(words, input=typed, capture_output=True, text=True, timeout=LONGEST_SECONDS, check=False)
    if done.returncode != 0:
        sys.exit(f"`{' '.join(words)}` failed with status {done.returncode}:\n{done.stderr}")
    return Timing(done.stdout, children() - cpu, time.perf_counter() - wall)


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def millions(rate: float) -> str:
    return f"{rate / 1e6:.2f} M" if rate >= 1e5 else f"{rate / 1e3:.1f} k"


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
        playouts = round(2_000_000 / self.mean_length)
        # A search of one simulation does nothing but have the evaluator play out its root.
        evaluator = pyspiel.RandomRolloutEvaluator(playouts, seed)
        search = pyspiel.MCTSBot(self.game, evaluator, 1.0, 1, 100, False, seed, False)
        start = self.game.new_initial_state()
        began = time.process_time()
        search.mcts_search(start)
        return playouts * self.mean_length / (time.process_time() - began)


class Benchmark:
    """Each public method measures one section of the page, and gives its Markdown."""

    def __init__(self, sower: Path, cmancala: Path | None) -> None:
        self.sower, self.cmancala = sower, cmancala
        self.missed: list[str] = []
        listed = timed([sower, "list", "--json"]).json()
        self.names = [entry["name"] for entry in listed if entry["playable"]]

    def _target(self, subject: str, target: str, met: bool) -> str:
        if not met:
            self.missed.append(f"{subject}: {target}")
        return f"{target}: {'met' if met else '**missed**'}"

    def _simulate(self, game: object, games: int, threads: int = 1, seed: int = 0) -> Timing:
        return timed([self.sower, "simulate", game, "--games", games, "--threads", threads, "--seed", seed, "--json"])

    def _simulate_enough(self, game: object) -> Timing:
        # Doubling, not a guess from a short run: one game in a hundred can hold a move of a million laps.
        games = 4
        while (timing := self._simulate(game, games)).cpu < SHORTEST_SECONDS:
            games *= 2
        return timing

    def _check(self, game: object, repeats: int = 21) -> float:
        return statistics.median(timed([self.sower, "check", game]).wall for _ in range(repeats))

    def machine(self) -> str:
        facts = Path("/proc/cpuinfo")
        model = re.search(r"model name\s*: (.+)", facts.read_text()) if facts.exists() else None
        version = timed([self.sower, "--version"]).output.strip()
        return (
            f"Measured in one run on {model[1] if model else platform.processor()} ({os.cpu_count()} cores, "
            f"{platform.system()} {platform.machine()}, load average {os.getloadavg()[0]:.1f} at the start), "
            f"with {version} and OpenSpiel {importlib.metadata.version('open-spiel')}."
        )

    def peers(self) -> str:
        rows = []
        for game, (name, required) in RIVALS.items():
            spiel = Spiel(name)
            games = round(10_000_000 / spiel.mean_length)
            seeds = range(1, REPEATS + 1)
            pairs = [
                (self._simulate(game, games, seed=seed).rate("moves"), spiel.moves_a_second(seed)) for seed in seeds
            ]
            ours, theirs = (statistics.median(rates) for rates in zip(*pairs, strict=True))
            target = self._target(game, f"at least {required:g}", ours / theirs >= required)
            rows.append([game, millions(ours), millions(theirs), f"{ours / theirs:.1f}", target])
        return table(["Moves a second", "Sower", "OpenSpiel", "Ratio", "Target"], rows)

    def threads(self) -> str:
        def apart(game: str, games: int) -> float:
            began = time.perf_counter()
            with ThreadPoolExecutor(2) as pool:
                list(pool.map(lambda seed: self._simulate(game, games // 2, seed=seed), range(2)))
            return time.perf_counter() - began

        rows = []
        for game, games in [("kalah", 500_000), ("oware", 200_000)]:
            rounds = [
                (self._simulate(game, games).wall, self._simulate(game, games, 2).wall, apart(game, games))
                for _ in range(ROUNDS)
            ]
            low, ratio, high = statistics.quantiles((one / two for one, two, _ in rounds), n=4)
            control = statistics.median(one / both for one, _, both in rounds)
            target = self._target(f"{game} on two threads", "at least 1.8", ratio >= 1.8)
            rows.append([game, f"{ratio:.2f}", f"{low:.2f} to {high:.2f}", f"{control:.2f}", target])
        return table(["Times one thread's speed", "Two threads", "Middle half", "Two processes", "Target"], rows)

    def solving(self) -> str:
        ours = [timed([self.sower, "solve", "kalah:seeds=3", "--json"]) for _ in range(3)]
        if (ours[0].json()["exact"], ours[0].json()["margin"]) != (True, 2):
            sys.exit(f"Kalah(6,3) is a win by 2, but Sower says {ours[0].output}")
        seconds = statistics.median(run.cpu for run in ours)
        heading, row = ["CPU time", "Sower"], ["Kalah(6,3)", f"{seconds:.2f} s"]
        if self.cmancala:
            script = (
                "autoplay false,progress false,book false,stones 3,time 0,depth 0,player 1 ai,start,step,last,quit,"
            )
            theirs = [timed([self.cmancala], script.replace(",", "\n")) for _ in range(3)]
            if not re.search(r"Evaluation: 2\b.*Solved: true", theirs[0].output, re.DOTALL):
                sys.exit(f"CMancala did not solve Kalah(6,3):\n{theirs[0].output}")
            rival = statistics.median(run.cpu for run in theirs)
            heading += ["CMancala", "Ratio", "Target"]
            row += [
                f"{rival:.2f} s",
                f"{seconds / rival:.2f}",
                self._target("solving", "at most 3", seconds <= 3 * rival),
            ]
        return table(heading, [row])

    def checking(self) -> str:
        files = sorted((ROOT / "rulesets").glob("*.sow"))
        largest = max(files, key=lambda file: file.stat().st_size)
        slowest = max(files, key=lambda file: self._check(file, 3))
        rows = []
        for kind, file in [("Largest", largest), ("Slowest", slowest)]:
            seconds = self._check(file)
            target = self._target(f"checking {file.stem}", "under 20 ms", seconds < 0.02)
            rows.append([f"{kind}: {file.stem}", f"{file.stat().st_size:,}", f"{seconds * 1e3:.1f} ms", target])
        return table(["Ruleset", "Bytes", "`check`", "Target"], rows)

    def scaling(self) -> str:
        with tempfile.TemporaryDirectory() as folder:

            def with_rules(count: int) -> Path:
                # No hole holds so many seeds, so every rule is read and none changes the game.
                rules = (
                    f"add rule extra-{n} {{ on last seed; if count is {100 + n}; then take here }}"
                    for n in range(count)
                )
                file = Path(folder, f"rules-{count}.sow")
                file.write_text("\n".join(['extends "kalah"', *rules, ""]))
                return file

            def move(game: object) -> float:
                return 1 / self._simulate_enough(game).rate("moves")

            cases: list[tuple[str, int, Callable[[int], float]]] = [
                ("`check`, by holes in a row of kalah", 6, lambda size: self._check(f"kalah:holes={size}")),
                ("A move, by holes in a row of kalah", 6, lambda size: move(f"kalah:holes={size}")),
                ("A move, by holes, up to a board too large for masks", 40, lambda size: move(f"kalah:holes={size}")),
                ("`check`, by rules added to kalah", 60, lambda size: self._check(with_rules(size))),
                ("`simulate`, by games of kalah", 100_000, lambda size: self._simulate("kalah", size).cpu),
            ]
            rows = []
            for title, size, measure in cases:
                pairs = [(measure(size), measure(10 * size)) for _ in range(REPEATS)]
                usual, tenfold = (statistics.median(times) for times in zip(*pairs, strict=True))
                rows.append([title, f"{size:,}", duration(usual), duration(tenfold), f"{tenfold / usual:.1f}"])
        return table(["Time for", "Size", "At that size", "At ten times", "Ratio"], rows)

    def catalogue(self) -> str:
        games = {name: self._simulate_enough(name).json()["games"] for name in self.names}
        spiel = Spiel(RIVALS["kalah"][0])
        runs: dict[str, list[Timing]] = {name: [] for name in self.names}
        theirs = []
        # A shared machine's speed drifts, so every figure is drawn from the same stretch of time.
        for index, name in enumerate(self.names * REPEATS):
            runs[name].append(self._simulate(name, games[name]))
            if index % 8 == 0:
                theirs.append(spiel.moves_a_second(index + 1))

        def rate(name: str, field: str = "laps") -> float:
            return statistics.median(run.rate(field) for run in runs[name])

        floor = statistics.median(theirs) / 5
        order = sorted(runs, key=rate)
        below = [name for name in order if rate(name) < floor]
        target = self._target(", ".join(below), "The target that no game is below it", not below)
        rows = ([name, millions(rate(name)), millions(rate(name, "moves"))] for name in order)
        return (
            f"A fifth of OpenSpiel's moves a second on kalah is {millions(floor)}. "
            f"{target}{', by ' + ', '.join(below) if below else ''}.\n\n"
            + table([f"{len(order)} games, slowest first", "Laps a second", "Moves a second"], rows)
        )


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:,.1f} ms" if seconds >= 1e-4 else f"{seconds * 1e9:,.0f} ns"


def rewritten(page: str, section: str, figures: str) -> str:
    opening, closing = f"<!-- figures: {section} -->", "<!-- end of figures -->"
    before, found, rest = page.partition(opening)
    _, closed, after = rest.partition(closing)
    if not (found and closed):
        sys.exit(f"the page has no `{opening}` followed by `{closing}`")
    return f"{before}{opening}\n{figures}\n{closing}{after}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sower", type=Path, default=ROOT / "target/release/sower", help="a release build")
    parser.add_argument("--cmancala", type=Path, help="a built CMancala, to compare solving with")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/speed.md", help="the page to rewrite")
    arguments = parser.parse_args()
    for path in filter(None, [arguments.sower, arguments.cmancala, arguments.page]):
        if not path.is_file():
            parser.error(f"there is no file {path}")
    benchmark = Benchmark(arguments.sower.resolve(), arguments.cmancala and arguments.cmancala.resolve())
    page = arguments.page.read_text(encoding="utf-8")
    sections = [benchmark.machine, benchmark.peers, benchmark.threads, benchmark.solving]
    for section in [*sections, benchmark.checking, benchmark.scaling, benchmark.catalogue]:
        figures = section()
        print(figures, end="\n\n", flush=True)
        page = rewritten(page, section.__name__, figures)
    draft = arguments.page.with_suffix(".draft")
    draft.write_text(page, encoding="utf-8")
    draft.replace(arguments.page)
    for miss in benchmark.missed:
        print(f"missed: {miss}", file=sys.stderr)
    return 1 if benchmark.missed else 0


if __name__ == "__main__":
    sys.exit(main())
