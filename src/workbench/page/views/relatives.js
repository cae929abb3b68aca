// The games that are most like this one, with how each differs.

import { button, counted, fill, html, sentence, worded } from "../dom.js";
import { Study } from "../owners/study.js";
import { address, refresh } from "../route.js";
import { obstacleNotice } from "./heading.js";
import { studyPanel } from "./studies.js";

/** @import { Relative } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/** How many are shown at first, and at each press of the button for more. */
const BATCH = 8;

/**
 * @param {Workspace} workspace
 * @param {Relative} relative
 */
function relativeItem(
  { route: { game, choices }, inspection },
  { name, title, region, distance, compared, mirrored, differences },
) {
  const alike = `${mirrored ? "seen in a mirror or from the other seat, " : ""}no difference was found in the rules that they give`;
  const pair = { game, choices, other: name };
  const links = [
    html("a", { href: address({ view: "collate", ...pair }) }, "Collate them"),
    !inspection.obstacle && html("a", { href: address({ view: "compare", ...pair }) }, "Play them side by side"),
  ];
  return html(
    "li",
    { "data-game": name },
    html(
      "h2",
      {},
      html("a", { href: address({ view: "about", game: name }) }, title),
      " ",
      html("small", {}, name.endsWith(".sow") ? name : region),
    ),
    html(
      "p",
      { class: "lede" },
      `Distance ${distance.toFixed(2)}, over ${counted(compared, "point")} that both sources settle.`,
    ),
    html(
      "ul",
      {},
      (differences.length ? differences : [alike]).map((text) => html("li", {}, worded(sentence(text)))),
    ),
    html("p", { class: "row controls" }, links),
  );
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} into
 */
export async function relatives(workspace, into) {
  const { inspection, signal } = workspace;
  const { game, choices } = workspace.route;
  workspace.onInspected(refresh);
  if (!inspection.compiles) return fill(into, [obstacleNotice(inspection.obstacle ?? "")]);
  const study = await Study.of("similar", [game, choices]);
  const basis = () => inspection.digest;
  const restart = () =>
    study.start({
      title: `Relatives of ${inspection.title}`,
      address: address({ view: "relatives", game, choices }),
      request: { subject: workspace.subject() },
      basis: basis(),
    });
  if (!study.run && !signal.aborted) restart();
  const render = (/** @type {{games: Relative[], caution: string}} */ { games, caution }) => {
    const list = html("ol", { class: "relatives" });
    const showMore = () => {
      const shown = list.childElementCount;
      list.append(...games.slice(shown, shown + BATCH).map((relative) => relativeItem(workspace, relative)));
      more.hidden = list.childElementCount === games.length;
    };
    const more = button("Show more", showMore);
    showMore();
    const extent = `The nearest of ${counted(games.length, "game")}, with your saved rulesets among them. A distance runs from 0, for the same rules, to 1.`;
    return [
      html("p", { class: "purpose" }, extent),
      html("p", { class: "lede" }, caution),
      list,
      html("p", { class: "row" }, more, button("Rank them again", restart)),
    ];
  };
  fill(into, [
    html("div", { class: "page" }, studyPanel(study, { signal, basis, restart, render, showsOutdated: true })),
  ]);
}
