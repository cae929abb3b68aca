"""Replays other people's records with `sower replay`, and compares the ends with theirs.

Usage: published.py SOWER FOLDER. Moves always go to Sower as the source wrote them. The Toguz and
Oware tables are read as they stand; the other games are only given tags.
"""

import csv
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

Game = dict[str, Any]
SOWER, FOLDER = sys.argv[1], Path(sys.argv[2])
FAILURES: list[str] = []


def replay(game: str, source: Path | str, *flags: str) -> list[Game]:
    """A path is given to Sower by its name, and a text on standard input."""
    file, text = (str(source), "") if isinstance(source, Path) else ("-", source)
    command = [SOWER, "replay", game, file, "--json", *flags]
    done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    games: list[Game] = json.loads(done.stdout)["games"]
    expect(f"the exit status for {game}", done.returncode, 0 if all(game["ok"] for game in games) else 1)
    return games


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        FAILURES.append(f"{what}: expected {expected}, found {found}")


def table(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]


def sowing_order(game: Game) -> list[int]:
    return [*game["rows"][0], *reversed(game["rows"][1])]


def position(game: str, text: str) -> str:
    """Sower's own text for a position in another program's form."""
    return str(replay(game, "*", "--position", text)[0]["position"])


def toguz() -> None:
    count = decided = 0
    for name in ["toguz-masters.tsv", "toguz-playok.tsv"]:
        for game, row in zip(replay("toguz-kumalak", FOLDER / name), table(name), strict=True):
            what = f"{name}, game {game['number']}"
            expect(what, (game["error"], game["plies"]), (None, len(row["moves"].split())))
            expect(f"{what}: unfinished", game["result"] is None, row["ending"] == "open")
            if game["result"]:
                expect(what, game["result"]["winner"], {"1-0": 0, "0-1": 1, "1/2-1/2": None}[row["result"]])
            pits, stores = numbers(row["final_pits"].replace("x", "0")), numbers(row["kazans"])
            if row["ending"] == "nomove":
                pits, stores = [0] * 18, [stores[0] + sum(pits[:9]), stores[1] + sum(pits[9:])]
            expect(what, (sowing_order(game), game["stores"]), (pits, stores))
            count, decided = count + 1, decided + bool(game["result"])
    expect("Toguz games, and those decided on the board", (count, decided), (1442, 436))
    print(f"toguz: {count} games, {decided} decided on the board")


def misprints() -> None:
    """Changes one digit in each Toguz game. Only another pit that ends alike can get past its move."""
    generator, texts, planted = random.Random(1), [], []
    for row in table("toguz-masters.tsv") + table("toguz-playok.tsv"):
        moves = row["moves"].split()
        ply = generator.randrange(len(moves))
        move = moves[ply]
        at = generator.choice([at for at, character in enumerate(move) if character.isdigit()])
        moves[ply] = (
            move[:at] + generator.choice([digit for digit in "123456789" if digit != move[at]]) + move[at + 1 :]
        )
        texts.append(" ".join(moves))
        planted.append((ply + 1, at))
    caught = later = 0
    for game, (ply, at) in zip(replay("toguz-kumalak", "\n".join(texts), "--lines"), planted, strict=True):
        found = game["error"] and game["error"]["ply"]
        caught, later = caught + (found == ply), later + bool(found and found > ply)
        if at > 0 or (found and found < ply):
            expect(f"the misprint in game {game['number']}", found, ply)
    print(f"misprints: of {len(planted)}, {caught} caught at their move and {later} later")


def playstrategy() -> None:
    rows = table("playstrategy-toguz.tsv")
    for number, row in enumerate(rows, 1):
        [game] = replay(row["variant"], FOLDER / "playstrategy-toguz.tsv", "--game", str(number))
        expect(row["id"], (game["error"], game["stores"]), (None, numbers(row["expected_score"])))
        if row["expected_fen"] != "-":
            expect(row["id"], game["position"], position(row["variant"], row["expected_fen"]))
    print(f"playstrategy: {len(rows)} games")


def oware() -> None:
    """Aalina's lines play on past 25 seeds, and PlayStrategy ignores a repetition with a row bare."""
    rows = table("oware-games.tsv")
    for number, row in enumerate(rows, 1):
        rules = "oware:majority=plays-on" if row["id"].startswith("aalina") else "oware:cycle=unless-bare"
        score, is_over = numbers(row["score_if_each_keeps_own_row"]), bool(re.search("nomove|repeat", row["events"]))
        if row["id"].endswith("GzK8qh5k"):
            # PlayStrategy's test plays one move past this table, to a draw.
            [game] = replay(rules, row["moves"] + "F")
            expect(row["id"], (game["error"], game["result"] and game["result"]["scores"]), (None, [24, 24]))
            rules = "oware:cycle=at-once"
        [game] = replay(rules, FOLDER / "oware-games.tsv", "--game", str(number))
        expect(row["id"], (game["error"], game["plies"]), (None, int(row["plies"])))
        if is_over:
            expect(row["id"], game["result"] and game["result"]["scores"], score)
        else:
            expect(row["id"], (game["result"], game["position"]), (None, position(rules, row["final_position"])))
    [game] = replay("oware", FOLDER / "oware-sample.ogn")
    expect("the OGN sample", (game["error"], game["result"] and game["result"]["scores"]), (None, [23, 25]))
    print(f"oware: {len(rows)} games and the OGN sample")


def saved_by_programs() -> None:
    """Files exactly as Aualé and Aalina save them. Each Aualé game gives the scores at which it stopped."""
    games = replay("oware", FOLDER / "oware-auale.ogn")
    for game in games:
        south, north = numbers(game["tags"]["Result"])
        winner = None if south == north else int(north > south)
        found = (game["error"], game["result"] and game["result"]["winner"], game["result"] is not None)
        expect(f"Aualé's game {game['number']}", found, (None, winner, True))
    expect("Aualé's games", len(games), 300)
    lines = (FOLDER / "oware-bench.suite").read_text().splitlines()
    for game, line in zip(replay("oware", FOLDER / "oware-bench.suite"), lines, strict=True):
        expect(f"line {game['number']} of the suite", (game["error"], game["plies"]), (None, len(line.split()[-1])))
    print(f"as saved: {len(games)} games of Aualé's and {len(lines)} lines of Aalina's")


def kalah() -> None:
    lines, openings = table("kalah-perfect-lines.tsv"), table("kalah-6-6-rawlings.tsv")
    for row in lines:
        rules = f"kalah:holes={row['pits']},seeds={row['seeds']},capture={row['capture']}"
        [game] = replay(rules, row["moves"])
        expect(
            rules, (game["error"], game["result"] and game["result"]["scores"]), (None, numbers(row["final_stores"]))
        )
    text = "\n".join(f"{row['first_turn']} {row['continuation']}" for row in openings)
    for game, row in zip(replay("kalah:seeds=6,capture=empty", text, "--lines"), openings, strict=True):
        pits, (south, north), turn = sowing_order(game), game["stores"], game["position"].split()[2][0].upper()
        found = (game["error"], [*pits[:6], south, *pits[6:], north], turn)
        expect(
            f"opening {row['first_turn']}", found, (None, numbers(row["position_after_bins_1_to_14"]), row["to_move"])
        )
    print(f"kalah: {len(lines)} games and {len(openings)} openings")


def bao() -> None:
    def rows(board: str) -> list[list[int]]:
        return [numbers(row) for row in reversed(board.split("/"))]

    blocks = [
        dict(re.findall(r"^([\w-]+): (.*)", block, re.MULTILINE))
        for block in (FOLDER / "bao.txt").read_text().split("\n\n")
    ]
    records = [block for block in blocks if block]
    for record in records:
        name, moves, flags = record["id"], record["moves"], []
        if record["board"] != "start":
            board = "/".join(",".join(map(str, row)) for row in rows(record["board"]))
            flags = ["--position", f"{board} 0,0 {record['state'].split()[0]}"]
        [game] = replay("bao", moves, *flags)
        final = rows(record.get("published-final") or record["computed-final"])
        expect(name, (game["error"], game["plies"], game["rows"]), (None, len(moves.split()), final))
        winner = {"South wins": 0, "North wins": 1}.get(record["published"][:10])
        expect(f"the winner of {name}", game["result"] and game["result"]["winner"], winner)
        if "computed-after-44-plies" in record:
            [game] = replay("bao", " ".join(moves.split()[:44]))
            expect(f"{name} after 44 moves", game["rows"], rows(record["computed-after-44-plies"]))
        if "as-printed" in record:
            expect(f"{name} as printed", replay("bao", record["as-printed"], *flags)[0]["ok"], False)
        if "never ends" in record["published"]:
            [game] = replay("bao", f"{moves} {record['published'].split()[0]}")
            expect(f"the laps of {name}", game["endless"] and game["endless"]["laps"], 228)
    expect("Bao records", len(records), 5)
    print(f"bao: {len(records)} records")


def main() -> int:
    for check in [toguz, misprints, playstrategy, oware, saved_by_programs, kalah, bao]:
        check()
    print(*FAILURES[:20], f"records: {len(FAILURES)} failed", sep="\n")
    return 1 if FAILURES else 0


if __name__ == "__main__":
    sys.exit(main())
