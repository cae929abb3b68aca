// Has the computer play many games of a ruleset, and plots what came of them.

import { button, field, html, select } from "../dom.js";
import { Study } from "../owners/study.js";
import { address } from "../route.js";
import { plots, seatName } from "./plots.js";
import { studyPanel } from "./studies.js";

/** @typedef {{games: number, players: string[]}} Settings */

const GAMES = [100, 1000, 10_000, 100_000, 1_000_000];
const PLAYERS = ["random", "easy", "medium", "hard"];

/**
 * A section that shows the latest simulation. If there has been none, it plays a first batch of random games.
 * @param {import("./workspace.js").Workspace} workspace
 */
export async function simulation(workspace) {
  const { inspection, signal } = workspace;
  const { game, choices } = workspace.route;
  const study = await Study.of("simulate", [game, choices]);
  const latest = /** @type {Settings | undefined} */ (study.run?.request);
  const games = select(
    GAMES.map((it) => [String(it), it.toLocaleString("en")]),
    String(latest?.games ?? 1000),
  );
  const players = Array.from({ length: inspection.seats }, (_, seat) =>
    select(
      PLAYERS.map((player) => [player]),
      latest?.players[seat] ?? "random",
    ),
  );
  const basis = () => inspection.digest;
  const restart = () =>
    study.start({
      title: `Simulation of ${inspection.title}`,
      address: address({ view: "audit", game, choices }),
      request: { subject: workspace.subject(), games: Number(games.value), players: players.map((it) => it.value) },
      basis: basis(),
    });
  if (!study.run && !signal.aborted) restart();
  return html(
    "section",
    {},
    html("h2", {}, "How it plays"),
    html(
      "div",
      { class: "row" },
      field("Games", games),
      players.map((player, seat) => field(seatName(seat), player)),
      button("Simulate", restart),
    ),
    studyPanel(study, {
      signal,
      basis,
      restart,
      showsOutdated: true,
      render: (report, run) => [
        html("div", { class: "plots" }, plots(report, /** @type {Settings} */ (run.request).players)),
      ],
    }),
  );
}
