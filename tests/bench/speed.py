"""Times Sower beside other programs and its first release, and rewrites the figures of docs/speed.md.

The exit status is 1 if a target is missed.
"""

import argparse
import importlib.metadata
import json
import os
import platform
import re
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import loops
from rivals import Spiel, match_against_aalina
from timing import Timing, duration, millions, table, timed

ROOT = Path(__file__).resolve().parents[2]
REPEATS = 5
# A process is timed only once it runs this long, so that starting it counts for little.
SHORTEST_SECONDS = 0.4
# So many games take in the rare long moves, unless they come to more moves than this.
FEWEST_GAMES, ENOUGH_MOVES = 2_000, 2_000_000
# The targets for random play, as multiples of OpenSpiel's moves a second.
MEDIAN_TARGET, AZIGO_TARGET, SLOWEST_TARGET = 1.5, 2, 0.2
# A game that is within this factor of its target, on either side, is timed `REPEATS` times.
CLOSE_FACTOR = 1.5
# The mechanics that free a game from the target for the slowest.
EXEMPT = {"race", "special-seeds", "steered"}
RARELY = "on last seed; if count is 14"
ADDITIONS = {
    "A counter": f"counter idle\nadd rule idle {{ {RARELY}; then increase idle }}",
    "A flag": f"flag idle\nadd rule idle {{ {RARELY}; then set idle }}",
    "A mark": f"mark idle\nadd rule idle {{ {RARELY}; then mark idle }}",
    "A choice": f"add rule idle {{ {RARELY}; option this {{ }}; option that {{ }} }}",
}
# The games in which the players meet, and how many times as long the first release's player may think.
MATCHES = {"oware": 2, "kalah": 2, "toguz-kumalak": 2, "azigo": 1, "bao": 1, "mweso": 1}
# Two standard errors of a share of 200 games. A result so near its target, on either side, gets 800 games more.
CLOSE_POINTS = 7


def is_one_endless_play(report: dict[str, Any]) -> bool:
    """No position offers a second move, so the games of a simulation are all the play that there is."""
    endings = {ending["rule"] for ending in report["endings"] if ending["games"]}
    return bool(report["branching"]["most"] == 1 and endings == {"endless move"})


class Benchmark:
    """Each public method measures one section of the page, and gives its Markdown."""

    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.sower, self.release = arguments.sower.resolve(), arguments.release.resolve()
        self.cmancala, self.aalina, self.folder = arguments.cmancala, arguments.aalina, folder
        self.missed: list[str] = []
        self.games = {
            entry["name"]: entry for entry in timed([self.sower, "list", "--json"]).json() if entry["playable"]
        }

    def _target(self, subject: str, target: str, met: bool) -> str:
        if not met:
            self.missed.append(f"{subject}: {target}")
        return f"{target}: {'met' if met else '**missed**'}"

    def _simulate(self, game: object, games: int, program: Path | None = None) -> Timing:
        return timed([program or self.sower, "simulate", game, "--games", games, "--threads", 1, "--json"])

    def _simulate_enough(self, game: object) -> Timing:
        games = 100
        while True:
            timing = self._simulate(game, games)
            large = min(FEWEST_GAMES / games, ENOUGH_MOVES / timing.json()["moves"])
            short = max(large, SHORTEST_SECONDS / timing.cpu)
            if short <= 1:
                return timing
            games = round(games * 1.2 * short)

    def _patched(self, game: str, patch: str) -> Path:
        file = self.folder / f"patched-{game}.sow"
        file.write_text(f'extends "{game}"\n{patch}\n')
        return file

    def _check(self, game: object, repeats: int = 21) -> float:
        return statistics.median(timed([self.sower, "check", game]).wall for _ in range(repeats))

    def machine(self) -> str:
        facts = Path("/proc/cpuinfo")
        model = re.search(r"model name\s*: (.+)", facts.read_text()) if facts.exists() else None
        version = timed([self.sower, "--version"]).output.strip()
        return (
            f"Each table was measured in one run, on {model[1] if model else platform.processor()} ({os.cpu_count()} cores, "
            f"{platform.system()} {platform.machine()}, load average {os.getloadavg()[0]:.1f} at the start), "
            f"with {version} and OpenSpiel {importlib.metadata.version('open-spiel')}."
        )

    def catalogue(self) -> str:
        spiel, rates, ratios, endless = Spiel("mancala"), {}, {}, []
        theirs = [spiel.moves_a_second(1)]
        bound = [name for name in self.games if not EXEMPT & set(self.games[name]["mechanics"])]

        # A shared machine's speed can change from second to second, so OpenSpiel is timed before and after each sample.
        def ratio(timing: Timing) -> float:
            theirs.append(spiel.moves_a_second(len(theirs) + 1))
            return timing.rate("moves") / statistics.fmean(theirs[-2:])

        for name in self.games:
            first = self._simulate_enough(name)
            samples = [(ratio(first), first.rate("moves"))]
            target = AZIGO_TARGET if name == "azigo" else SLOWEST_TARGET
            if is_one_endless_play(first.json()):
                endless.append(name)
                bound = [other for other in bound if other != name]
            if name in bound and 1 / CLOSE_FACTOR < samples[0][0] / target < CLOSE_FACTOR:
                more = (self._simulate(name, first.json()["games"]) for _ in range(REPEATS - 1))
                samples += [(ratio(timing), timing.rate("moves")) for timing in more]
            ratios[name], rates[name] = map(statistics.median, zip(*samples, strict=True))
        order = sorted(ratios, key=lambda name: ratios[name])

        def row(title: str, rate: float, times: float, least: float | None = None) -> list[str]:
            target = self._target(title, f"at least {least:g}", times >= least) if least else ""
            return [title, millions(rate), f"{times:.2f}", target]

        def named(names: list[str]) -> str:
            return ", ".join(f"{name} {ratios[name]:.3f}" for name in names) or "none"

        slow = [name for name in order if ratios[name] < SLOWEST_TARGET]
        exempt = [name for name in slow if name not in bound and name not in endless]
        slowest = next(name for name in order if name in bound)
        low, middle, high = zip(*(statistics.quantiles(it.values(), n=4) for it in (rates, ratios)), strict=True)
        rows = [
            row("OpenSpiel's Kalah", statistics.median(theirs), 1),
            row(f"The fastest: {order[-1]}", rates[order[-1]], ratios[order[-1]]),
            row("The upper quartile", *high),
            row(f"The median of {len(order)} games", middle[0], middle[1], MEDIAN_TARGET),
            row("The lower quartile", *low),
            row(f"The slowest that has a target: {slowest}", rates[slowest], ratios[slowest], SLOWEST_TARGET),
            row("azigo", rates["azigo"], ratios["azigo"], AZIGO_TARGET),
        ]
        return (
            table(["Random play", "Moves a second", "Times OpenSpiel", "Target"], rows)
            + f"\n\n{len(slow)} games make less than a fifth of OpenSpiel's moves a second. As multiples of OpenSpiel's:\n\n"
            + f"- With a race, special seeds or steering: {named(exempt)}.\n"
            + f"- With one play only, which is endless: {named([name for name in slow if name in endless])}.\n"
            + f"- Others, which miss the target: {named([name for name in slow if name in bound])}."
        )

    def first_release(self) -> str:
        rows = []
        for game, games in {"kalah": 200_000, "oware": 80_000, "azigo": 1_000, "bao": 2_000, "mweso": 2_000}.items():
            has_target = game in ("kalah", "oware")
            pairs = [
                [self._simulate(game, games, it).rate("moves") for it in (self.sower, self.release)]
                for _ in range(41 if has_target else 3)
            ]
            ours, theirs = (statistics.median(rates) for rates in zip(*pairs, strict=True))
            ratio = statistics.median(one / other for one, other in pairs)
            target = self._target(game, "at least 1", ratio >= 1) if has_target else ""
            rows.append([game, millions(ours), millions(theirs), f"{ratio:.2f}", target])
        return table(["Moves a second", "Sower", "First release", "Ratio", "Target"], rows)

    def additions(self) -> str:
        games = {"kalah": 100_000, "oware": 40_000, "ayoayo": 60_000, "tsoro": 30_000}
        rows = []
        for title, patch in ADDITIONS.items():
            costs = []
            for game, count in games.items():
                pairs = [
                    [self._simulate(it, count).rate("moves") for it in (game, self._patched(game, patch))]
                    for _ in range(3)
                ]
                costs.append(statistics.median(plain / patched for plain, patched in pairs))
            rows.append(
                [title, *(f"{cost:.2f}" for cost in costs), self._target(title, "at most 1.5", max(costs) <= 1.5)]
            )
        return table(["Times as long a move", *games, "Target"], rows)

    def studies(self) -> str:
        def diff(game: str) -> list[object]:
            return ["diff", game, self._patched(game, "add rule idle { on last seed; if count is 40; then end move }")]

        rows = []
        commands: list[tuple[str, Callable[[str], list[object]]]] = [
            ("audit", lambda game: ["audit", game]),
            ("diff", diff),
        ]
        for title, command in commands:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                runs = pool.map(lambda words: timed([self.sower, *words], worst=1), map(command, self.games))
                times = sorted((run.cpu, game) for run, game in zip(runs, self.games, strict=True))
            usual, most, (worst, game) = times[len(times) // 2][0], times[len(times) * 9 // 10][0], times[-1]
            target = self._target(title, "3 s and 15 s", most <= 3 and worst <= 15)
            rows.append([f"`{title}`", f"{usual:.1f} s", f"{most:.1f} s", f"{worst:.1f} s ({game})", target])
        return table(["CPU time", "Median", "Nine games in ten", "Slowest", "Target"], rows)

    def solving(self) -> str:
        def solve(program: Path, seeds: int, margin: int, repeats: int) -> tuple[float, float]:
            runs = [timed([program, "solve", f"kalah:seeds={seeds}", "--json"]) for _ in range(repeats)]
            if runs[0].json()["margin"] != margin:
                sys.exit(f"Kalah(6,{seeds}) is a win by {margin}, but {program} says {runs[0].output}")
            return statistics.median(run.wall for run in runs), statistics.median(run.cpu for run in runs)

        def row(game: str, ours: tuple[float, float], rival: str, theirs: float, share: float) -> list[str]:
            target = self._target(game, f"at most {share:.2g}", ours[0] <= share * theirs)
            return [
                game,
                f"{ours[0]:.2f} s",
                f"{ours[1]:.2f} s",
                f"{rival}: {theirs:.2f} s",
                f"{ours[0] / theirs:.2f}",
                target,
            ]

        rows = []
        if self.cmancala:
            script = (
                "autoplay false,progress false,book false,stones 3,time 0,depth 0,player 1 ai,start,step,last,quit,"
            )
            runs = [timed([self.cmancala.resolve()], script.replace(",", "\n")) for _ in range(REPEATS)]
            if not re.search(r"Evaluation: 2\b.*Solved: true", runs[0].output, re.DOTALL):
                sys.exit(f"CMancala did not solve Kalah(6,3):\n{runs[0].output}")
            rival = statistics.median(run.wall for run in runs)
            rows.append(row("Kalah(6,3)", solve(self.sower, 3, 2, REPEATS), "CMancala", rival, 1))
        rows.append(
            row("Kalah(6,4)", solve(self.sower, 4, 8, 1), "First release", solve(self.release, 4, 8, 1)[0], 1 / 3)
        )
        return table(["`solve`", "By the clock", "CPU time", "Rival, by the clock", "Ratio", "Target"], rows)

    def players(self) -> str:
        def row(title: str, won: int, lost: int, games: int, least: int) -> list[str]:
            share = 50 + 50 * (won - lost) / games
            target = self._target(title, f"at least {least}%", share >= least)
            return [title, str(won), str(lost), str(games - won - lost), f"{share:.0f}%", target]

        def match(game: str, games: int, seed: int) -> tuple[int, int]:
            players = ["--player", "default:time=2ms", "--player", f"alphabeta:time={2 * MATCHES[game]}ms", "--rotate"]
            length = ["--games", games, "--max-moves", 500, "--seed", seed]
            won, lost = timed([self.sower, "simulate", game, *players, *length, "--json"]).json()["player_wins"]
            return won, lost

        rows = []
        for game in MATCHES:
            games, (won, lost) = 200, match(game, 200, 19)
            if abs(50 + 50 * (won - lost) / games - 65) < CLOSE_POINTS:
                more_won, more_lost = match(game, 800, 20)
                games, won, lost = games + 800, won + more_won, lost + more_lost
            rows.append(row(f"{game}, against `alphabeta`", won, lost, games, 65))
        if self.aalina:
            points = match_against_aalina(self.sower, self.aalina, 6)
            rows.append(row("oware, against Aalina", points.count(1), points.count(0), len(points), 40))
        return table(["`default`", "Won", "Lost", "Neither", "Points", "Target"], rows)

    def python(self) -> str:
        runs = [(loops.by_names(), loops.by_actions(), loops.in_open_spiel()) for _ in range(REPEATS)]
        names, actions, theirs = (statistics.median(rates) for rates in zip(*runs, strict=True))
        rows = [["OpenSpiel: `legal_actions` and `apply_action`", millions(theirs), "1.00", ""]]
        for title, rate in [("`moves` and `play`", names), ("`legal_actions` and `play_action`", actions)]:
            target = self._target(title, "at least 1", rate >= theirs)
            rows.append([f"Sower: {title}", millions(rate), f"{rate / theirs:.2f}", target])
        return table(["Kalah from Python", "Moves a second", "Ratio", "Target"], rows)

    def engine(self) -> str:
        def each(game: object, *requests: dict[str, str]) -> float:
            lines = [{"cmd": "load", "game": str(game)}, *requests * (20_000 // len(requests))]
            script = "".join(json.dumps(line) + "\n" for line in lines)
            return statistics.median(timed([self.sower, "engine"], script).cpu for _ in range(REPEATS)) / 20_000

        file = self._patched("oware", "")
        play = each("oware", {"cmd": "play", "move": "A3"}, {"cmd": "undo"})
        rows = [["`play` or `undo`", duration(play), "1.00"]]
        for title, game in [("`load` again, from the catalogue", "oware"), ("`load` again, from a file", str(file))]:
            seconds = each(game, {"cmd": "load", "game": game})
            rows.append([title, duration(seconds), f"{seconds / play:.2f}"])
        return table(["A request to the engine, in Oware", "CPU time", "Ratio"], rows)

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


def rewritten(page: str, section: str, figures: str) -> str:
    opening, closing = f"<!-- figures: {section} -->", "<!-- end of figures -->"
    before, found, rest = page.partition(opening)
    _, closed, after = rest.partition(closing)
    if not (found and closed):
        sys.exit(f"the page has no `{opening}` followed by `{closing}`")
    return f"{before}{opening}\n{figures}\n{closing}{after}"


def main() -> int:
    sections = [
        "machine",
        "catalogue",
        "first_release",
        "additions",
        "studies",
        "solving",
        "players",
        "python",
        "engine",
        "checking",
        "scaling",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sower", type=Path, default=ROOT / "target/release/sower", help="an optimised build")
    parser.add_argument("--release", type=Path, required=True, help="an optimised build of commit b7f5f29")
    parser.add_argument("--cmancala", type=Path, help="a built CMancala, to compare solving with")
    parser.add_argument("--aalina", metavar="COMMAND", help="starts Aalina as a UCI engine")
    parser.add_argument("--only", choices=sections, nargs="+", default=sections, help="the sections to measure")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/speed.md", help="the page to rewrite")
    arguments = parser.parse_args()
    for path in filter(None, [arguments.sower, arguments.release, arguments.cmancala, arguments.page]):
        if not path.is_file():
            parser.error(f"there is no file {path}")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments, Path(folder))
        for section in arguments.only:
            figures = getattr(benchmark, section)()
            print(figures, end="\n\n", flush=True)
            draft = arguments.page.with_suffix(".draft")
            draft.write_text(rewritten(arguments.page.read_text(encoding="utf-8"), section, figures), encoding="utf-8")
            draft.replace(arguments.page)
    for miss in benchmark.missed:
        print(f"missed: {miss}", file=sys.stderr)
    return 1 if benchmark.missed else 0


if __name__ == "__main__":
    sys.exit(main())
